package pool

import "github.com/tickproof/tickproof/world"

type Creep struct{}

var Creeps world.Pool[Creep, [20]Creep]
