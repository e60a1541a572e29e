// Package charter is what a repository says about how it is governed: its
// settings and its constitution, under .assize.
package charter

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/repo"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/files"
	"bailiff/record"
)

// Where things are, from the top of a repository.
const (
	Dir              = ".assize"
	ConfigFile       = Dir + "/config.toml"
	ConstitutionFile = Dir + "/constitution.md"
	InstructionsDir  = Dir + "/instructions"
	WorkflowFile     = ".github/workflows/assize.yml"
)

// The methods of election.
const (
	Thompson = "thompson"
	EXP3     = "exp3"
)

// Retry is the chore of running a launcher once more after it failed.
const Retry = "retry"

const version = 1

// Config is the settings file. docs/repositories/assize.md describes each setting.
type Config struct {
	Version    int           `toml:"version"`
	Trunk      string        `toml:"trunk"`
	Remote     string        `toml:"remote"`
	Test       *string       `toml:"test"` // nil to find it from the project's files
	Trusted    repo.Globs    `toml:"trusted"`
	AppendOnly repo.Globs    `toml:"append_only"`
	Procedure  repo.Globs    `toml:"procedure"`
	Rounds     int           `toml:"rounds"`
	Chores     []string      `toml:"chores"`
	Election   string        `toml:"election"`
	Deadline   repo.Duration `toml:"deadline"`
	Expiry     repo.Duration `toml:"expiry"`
	MaxRuns    int           `toml:"max_runs"`
	MaxUSD     float64       `toml:"max_usd"`
	RunTimeout repo.Duration `toml:"run_timeout"`
	// USDPerMillionTokens counts against MaxUSD the runs whose launcher reports no cost.
	USDPerMillionTokens float64             `toml:"usd_per_million_tokens"`
	Models              map[string][]string `toml:"models"` // by role
	GitHub              GitHub              `toml:"github"`
}

// GitHub is where instructions and pull requests are, if Repository is set.
type GitHub struct {
	Repository string `toml:"repository"`
	Operator   string `toml:"operator"` // the login whose label signs an issue
	Label      string `toml:"label"`
	API        string `toml:"api"`
}

// Roles are the procedures that a model carries out.
var Roles = []string{ledger.Builder, ledger.Reviewer, ledger.Auditor, ledger.Vizier}

// steering is what tells CI and agents how to behave. A branch that could change it would judge itself.
var steering = append(repo.Globs{".github/workflows", ".github/actions", ".gitlab-ci.yml", ".ci", ".mcp.json"}, adapters.Steering()...)

// Parse reads the settings. With no data it gives the defaults.
func Parse(data []byte) (*Config, error) {
	c := &Config{
		Trunk: "main", Rounds: 3, Election: Thompson, MaxRuns: 20, MaxUSD: 10, USDPerMillionTokens: 5,
		Deadline: repo.Duration{Duration: 48 * time.Hour}, Expiry: repo.Duration{Duration: 14 * 24 * time.Hour},
		RunTimeout: repo.Duration{Duration: 30 * time.Minute}, GitHub: GitHub{Label: "instruction"},
	}
	err := files.Settings(ConfigFile, files.Text(data), c)
	if c.Version > version {
		return nil, &record.NewerError{What: ConfigFile, Version: c.Version}
	} else if err != nil {
		return nil, err
	}
	if c.Trusted == nil {
		c.Trusted = steering
	}
	c.Trusted = append(slices.Clip(c.Trusted), Dir)
	if c.Procedure == nil {
		c.Procedure = append(slices.Clip(c.Trusted), "pins.toml")
	}
	if c.Chores == nil {
		c.Chores = []string{Retry}
	}
	if c.GitHub.Repository != "" && c.Remote == "" {
		c.Remote = "origin"
	}
	if err := c.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", ConfigFile, err)
	}
	return c, nil
}

func (c *Config) check() error {
	owner, name, _ := strings.Cut(c.GitHub.Repository, "/")
	switch {
	case c.Trunk == "" || strings.HasPrefix(c.Trunk, "-") || strings.HasPrefix(c.Remote, "-"):
		return errors.New("trunk must name a branch, and remote a remote")
	case c.Election != Thompson && c.Election != EXP3:
		return fmt.Errorf("election must be %q or %q", Thompson, EXP3)
	case c.Rounds < 1 || c.MaxRuns < 1 || !(c.MaxUSD > 0) || !(c.USDPerMillionTokens >= 0):
		return errors.New("rounds, max_runs and max_usd must be above 0, and usd_per_million_tokens not below")
	case slices.ContainsFunc(c.Chores, func(chore string) bool { return chore != Retry }):
		return fmt.Errorf("the only chore is %q", Retry)
	case c.GitHub.Repository != "" && (owner == "" || name == "" || strings.Contains(name, "/") || c.GitHub.Operator == ""):
		return errors.New("[github] needs repository as OWNER/NAME, and operator as your login")
	}
	for role, models := range c.Models {
		if !slices.Contains(Roles, role) {
			return fmt.Errorf("[models] has %q, and the roles are %s", role, strings.Join(Roles, ", "))
		}
		for _, model := range models {
			if name, _ := Split(model); !slices.Contains(adapters.Headless(), name) {
				return fmt.Errorf("the model %q must start with %s, as in claude-code:sonnet", model, adapters.OneOf(adapters.Headless()))
			}
		}
	}
	return errors.Join(c.Trusted.Check(), c.AppendOnly.Check(), c.Procedure.Check())
}

// Split reads an entrant: a launcher, and optionally a colon and its model.
func Split(entrant string) (launcher.Name, string) {
	name, model, _ := strings.Cut(entrant, ":")
	return launcher.Name(name), model
}

// Load reads the settings of the work tree at root.
func Load(root string) (*Config, error) {
	data, err := files.Read(filepath.Join(root, ConfigFile), 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(data)
}

// At reads a commit's settings.
func At(r *repo.Repo, commit string) (*Config, error) {
	data, err := r.File(commit, ConfigFile)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// TrunkRef is where this clone last saw trunk.
func (c *Config) TrunkRef() string {
	if c.Remote != "" {
		return "refs/remotes/" + c.Remote + "/" + c.Trunk
	}
	return "refs/heads/" + c.Trunk
}

// Class says whether a change to these paths is mostly to the process, or to the product.
func (c *Config) Class(paths []string) string {
	if object := slices.DeleteFunc(slices.Clone(paths), c.Procedure.Match); 2*len(object) < len(paths) {
		return ledger.Procedure
	}
	return ledger.Object
}

// TextHash is what an instruction signs. Line ends, a byte-order mark and space at either end make no difference.
func TextHash(text []byte) record.Hash {
	return record.Sum([]byte(strings.TrimSpace(files.Text(text))))
}

// RecordBranch is where sittings commit: trunk, with what they have entered and merged since.
const (
	RecordBranch = "assize/trunk"
	RecordRef    = "refs/heads/" + RecordBranch
)
