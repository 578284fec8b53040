package search

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tickproof/tickproof/world"
)

// A Player gives one seat's part of each row in turn. The result is good until the next call.
type Player func() ([]int64, error)

// A Style is a way to play.
type Style int

// The styles. Only the first two use the game's bot.
const (
	Bot      Style = iota
	Clumsy         // the bot, with spells of held input
	Uniform        // any legal input, anew on each tick
	Held           // each value is held for a spell of its own
	Extreme        // the same, with only the ends of each range and zero
	Stubborn       // one input for the whole round
	Idle
	styles
)

// NewPlayer returns a player for a seat of a round, whose input has the given fields.
func NewPlayer(style Style, m world.Machine, seat int, fields []world.Field, seed uint64) Player {
	random := rand.New(rand.NewPCG(seed, 1))
	switch style {
	case Bot:
		return m.Bot(seat, seed)
	case Clumsy:
		return alternate(random, m.Bot(seat, seed), NewPlayer(Held, m, seat, fields, seed))
	case Uniform:
		return hold(random, fields, 1, uniform)
	case Held:
		return hold(random, fields, 2<<random.IntN(7), telling)
	case Extreme:
		return hold(random, fields, 1<<random.IntN(8), extreme)
	case Stubborn:
		return hold(random, fields, math.MaxInt32, telling)
	}
	return hold(random, fields, math.MaxInt32, func(_ *rand.Rand, f *world.Field) int64 { return plainest(f) })
}

// hold draws each value again after a spell of about so many ticks.
func hold(random *rand.Rand, fields []world.Field, spell int, draw func(*rand.Rand, *world.Field) int64) Player {
	input, left := make([]int64, len(fields)), make([]int, len(fields))
	return func() ([]int64, error) {
		for i := range fields {
			if left[i]--; left[i] < 0 {
				input[i], left[i] = draw(random, &fields[i]), random.IntN(spell)
			}
		}
		return input, nil
	}
}

func alternate(random *rand.Rand, usual, other Player) Player {
	var lapsed bool
	return func() ([]int64, error) {
		input, err := usual() // a bot sees every tick
		if random.IntN(16) == 0 {
			lapsed = random.IntN(3) == 0
		}
		if lapsed && err == nil {
			return other()
		}
		return input, err
	}
}

// plainest returns the legal value nearest to zero.
func plainest(f *world.Field) int64 { return min(max(0, f.Min), f.Max) }

func uniform(random *rand.Rand, f *world.Field) int64 {
	if span := uint64(f.Max - f.Min); span < math.MaxUint64 {
		return f.Min + int64(random.Uint64N(span+1))
	}
	return int64(random.Uint64())
}

func extreme(random *rand.Rand, f *world.Field) int64 {
	return [...]int64{f.Min, f.Max, f.Max, plainest(f)}[random.IntN(4)]
}

// telling also favours small numbers, which are the ones that mean something in a wide field.
func telling(random *rand.Rand, f *world.Field) int64 {
	switch random.IntN(4) {
	case 0:
		return extreme(random, f)
	case 1:
		small := int64(random.Uint64N(2 << random.IntN(min(bits.Len64(uint64(f.Max-f.Min)), 16)+1)))
		if f.Min < 0 && random.IntN(2) == 0 {
			small = -small
		}
		if small >= f.Min && small <= f.Max {
			return small
		}
	}
	return uniform(random, f)
}

// NextRow asks each player in turn, and fills in the empty seats.
func NextRow(game *world.Description, players []Player) ([]int64, error) {
	row := make([]int64, 0, game.Seats*len(game.Input))
	for _, player := range players {
		input, err := player()
		if err != nil {
			return nil, err
		}
		row = append(row, input...)
	}
	for len(row) < cap(row) {
		row = append(row, game.Input[len(row)%len(game.Input)].Min)
	}
	return row, nil
}

// rowOf returns the row in which every player gives the same input.
func (j *Judge) rowOf(players int, value func(*world.Field) int64) []int64 {
	input := make([]int64, len(j.description.Input))
	for i := range input {
		input[i] = value(&j.description.Input[i])
	}
	row, _ := NextRow(j.description, slices.Repeat([]Player{func() ([]int64, error) { return input, nil }}, players))
	return row
}

// IdleRow returns the row in which each input is the legal one nearest to zero.
func (j *Judge) IdleRow(players int) []int64 { return j.rowOf(players, plainest) }
