package duel

import (
	"fmt"
	"maps"
)

// Setup is what the players agree on before a round.
type Setup struct {
	Map    Map `setup:"required"`
	Config Config
}

// Config is a round's lives and times.
type Config struct {
	Lives       int32 `range:"1..9"`
	Duration    int32 `range:"1..7200"`
	SuddenDeath int32 `range:"0..7200"`
}

// Map is a level, in pixels.
type Map struct {
	Width, Height int32       `range:"64..2048" setup:"required"`
	Platforms     [8][4]int32 `range:"0..2048" setup:"required,upto"` // x, y, width, height; unused ones are zero, and last
	Spawns        [2][2]int32 `range:"0..2048" setup:"required"`
	Pickups       [4][2]int32 `range:"0..2048" setup:"required"`
}

var (
	standard = Config{Lives: 1, Duration: 1800, SuddenDeath: 1200}
	ground   = [4]int32{0, 512, 960, 32}
	builtIn  = map[string]Map{
		"arena": {
			Width: 960, Height: 540,
			Platforms: [8][4]int32{
				ground, {128, 416, 176, 16}, {672, 416, 176, 16}, {352, 304, 256, 16},
				{64, 208, 144, 16}, {752, 208, 144, 16},
			},
			Spawns:  [2][2]int32{{144, 480}, {832, 480}},
			Pickups: [4][2]int32{{192, 384}, {736, 384}, {464, 272}, {464, 480}},
		},
		"towers": {
			Width: 960, Height: 540,
			Platforms: [8][4]int32{
				ground, {64, 400, 128, 16}, {80, 256, 144, 16}, {784, 400, 128, 16},
				{736, 256, 144, 16}, {304, 336, 352, 16}, {336, 144, 288, 16},
			},
			Spawns:  [2][2]int32{{112, 480}, {832, 480}},
			Pickups: [4][2]int32{{128, 368}, {848, 368}, {480, 304}, {480, 112}},
		},
		"bridges": {
			Width: 960, Height: 540,
			Platforms: [8][4]int32{
				ground, {240, 416, 480, 16}, {0, 336, 240, 16}, {720, 336, 240, 16},
				{176, 240, 608, 16}, {64, 144, 176, 16}, {720, 144, 176, 16},
			},
			Spawns:  [2][2]int32{{112, 480}, {848, 480}},
			Pickups: [4][2]int32{{128, 304}, {848, 304}, {480, 384}, {480, 208}},
		},
	}
)

// Presets returns the built-in maps, which a transcript gives by name.
func (Map) Presets() map[string]Map { return maps.Clone(builtIn) }

// Validate refuses a platform with no width or height.
func (s *Setup) Validate() error {
	used := s.Map.Platforms[:]
	for len(used) > 0 && used[len(used)-1] == [4]int32{} {
		used = used[:len(used)-1]
	}
	for i, p := range used {
		if p[2] == 0 || p[3] == 0 {
			return fmt.Errorf("map.platforms[%d]: its size is %d by %d, and a side of 0 is outside 1..2048", i, p[2], p[3])
		}
	}
	return nil
}
