package world

// A Description is all that a ledger or an indexer must know of a game. It is plain data.
type Description struct {
	Name       string `json:"name"`
	Seats      int    `json:"seats"`
	MinPlayers int    `json:"minPlayers"`
	Wins       int    `json:"wins"` // rounds that win a match

	Components []Type `json:"components"` // and resources: each type once, in the order of the state

	Kinds   []Kind   `json:"kinds"`
	Fields  []Field  `json:"fields"` // of the state, in the order of [Machine.Values]
	Input   []Field  `json:"input"`  // of one player's input
	Systems []System `json:"systems"`

	// Fingerprint changes with the fields and the schedule, so that stale generated files are noticed.
	Fingerprint string `json:"fingerprint"`
}

// A Type is the Go type of a component or a resource, or of a part of one.
type Type struct {
	Name    string   `json:"name"`              // such as "components.Position"; of a part that is no struct, "array", "bool", "int32" and so on
	Members []Member `json:"members,omitempty"` // of a struct
	Len     int      `json:"len,omitempty"`     // of an array
	Element *Type    `json:"element,omitempty"` // of an array
}

// A Member is a field of a struct.
type Member struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// A Kind is an array or a pool of entities.
type Kind struct {
	Name       string   `json:"name"`
	Count      int      `json:"count"` // an array's length, or a pool's capacity
	Pool       bool     `json:"pool,omitempty"`
	First      ID       `json:"first,omitempty"` // the ID of an array's first entity
	Components []string `json:"components"`
}

// A Field is one integer or boolean of the state or of the input.
type Field struct {
	Path string `json:"path"` // such as "Players[0].Position.X"
	Type string `json:"type"` // "bool", "int32" and so on
	Role Role   `json:"role"`
	Min  int64  `json:"min"`
	Max  int64  `json:"max"`

	Posted    bool   `json:"posted,omitempty"` // stored on the ledger when a round settles
	Entity    ID     `json:"entity,omitempty"` // None in a resource and in a pool
	Component string `json:"component"`        // such as "components.Position"
}

// A Role is what a field is to a proof.
type Role string

// The roles of a field.
const (
	RoleVariable Role = "variable" // has a range, which holds between ticks
	RoleConstant Role = "constant" // is set by Start and never changes
	RoleEvent    Role = "event"    // is zero between ticks
	RoleInput    Role = "input"    // is a player's, and is written before each tick
	RoleRandom   Role = "random"   // is the random stream's state, which starts as the seed
)

// A System is a system or a condition, with the components and resources that it takes.
type System struct {
	Name   string   `json:"name"` // such as "systems.Gravity"
	Reads  []string `json:"reads"`
	Writes []string `json:"writes"`
}

// Posted returns the fields that a ledger stores, in order.
func (d *Description) Posted() []Field {
	var posted []Field
	for _, f := range d.Fields {
		if f.Posted {
			posted = append(posted, f)
		}
	}
	return posted
}
