package home

// AppsConfig is the [apps] section.
type AppsConfig struct {
	Guard           Switch   `toml:"guard"`
	MemoryFreeBelow *float64 `toml:"memory_free_below"` // per cent
	LoadPerCore     *float64 `toml:"load_per_core"`
	Apps            []App    `toml:"app"`
}

// App is one [[apps.app]] row: an application of which one copy is enough.
type App struct {
	Name      string   `toml:"name"`
	Guard     Switch   `toml:"guard"`
	Programs  []string `toml:"programs"`  // the commands that start it
	Processes []string `toml:"processes"` // what a running copy is called, if not the same
	Libraries []string `toml:"libraries"` // the modules that start it for their caller
	Failures  []string `toml:"failures"`  // what it prints when it fails, whatever its exit status
}
