package cli

import (
	"testing"

	"github.com/tickproof/tickproof/internal/promise"
)

func TestPromisedCommands(t *testing.T) {
	promise.Hold(t, "../api/commands.txt", promise.Commands((&app{name: "tickproof", programs: testPrograms}).rootCommand()))
}
