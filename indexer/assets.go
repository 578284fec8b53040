package indexer

import (
	"io/fs"

	"github.com/tickproof/tickproof/indexer/internal/dashboard"
)

// Assets returns the dashboard's scripts and styles, such as viewer/stage.js and css/theme.css. It needs no index.
func Assets() fs.FS { return dashboard.Files() }
