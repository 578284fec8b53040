package class

var turnGame, middleware = builtIn("turns"), builtIn("middleware")

// TurnGame returns the class of every game contract that runs its systems on chain.
func TurnGame() (*Class, error) { return turnGame() }

// Middleware returns the class of the contract that takes the input of every such game.
func Middleware() (*Class, error) { return middleware() }
