package charter

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

//go:embed constitution.md
var constitution string

//go:embed workflow.yml
var workflow string

// Setup is the choices that a new assize starts with.
type Setup struct {
	Principal string // the operator's name, if the ledger is new
	Trunk     string
	Test      string // the command that runs the project's tests, if it is known
	Launcher  launcher.Name
	GitHub    GitHub
}

func (s Setup) config() string {
	worker, auditor := fmt.Sprintf("[%q]", s.Launcher), "[]"
	if spec := adapters.For(s.Launcher); spec != nil && spec.WorkerModel != "" {
		worker, auditor = fmt.Sprintf(`["%s:%s"]`, spec.Name, spec.WorkerModel), fmt.Sprintf(`["%s:%s"]`, spec.Name, spec.AuditorModel)
	}
	test := `# test = "make test"`
	if s.Test != "" {
		line, _ := toml.Marshal(map[string]string{"test": s.Test}) // a string always encodes
		test = strings.TrimSpace(string(line))
	}
	text := fmt.Sprintf(`version = 1
trunk = %q
# remote = "origin"  # work from its trunk, and push merges there

# The project's tests. They must pass on what a merge would give.
%[4]s

# Each sitting stops at these.
max_runs = 20
max_usd = 10.0

# Give a role several models, and one is elected for each run by its record.
[models]
builder = %[2]s
reviewer = %[2]s
vizier = %[2]s
auditor = %[3]s  # it needs a model unlike the builder's and the reviewer's
`, s.Trunk, worker, auditor, test)
	if s.GitHub.Repository != "" {
		text += fmt.Sprintf("\n[github]\nrepository = %q\noperator = %q\n", s.GitHub.Repository, s.GitHub.Operator)
	}
	return text
}

// Init adds whatever an assize lacks in the work tree at root, and returns the
// paths that it wrote. It replaces no file, so it can be run again.
func Init(root string, ring ledger.Keyring, s Setup, now time.Time) (wrote []string, err error) {
	if _, err := Parse([]byte(s.config())); err != nil {
		return nil, err
	}
	l, err := ledger.Open(root)
	if errors.Is(err, ledger.ErrMissing) {
		l, err = ledger.Init(root, ring, s.Principal, now)
	}
	if err != nil {
		return nil, err
	}
	if declared, err := declareSitting(root, l, ring, now); err != nil {
		return nil, err
	} else if declared {
		wrote = append(wrote, ledger.Dir+"/"+ledger.KeyFile)
	}
	for _, f := range [][2]string{{ConfigFile, s.config()}, {ConstitutionFile, constitution}, {WorkflowFile, workflow}} {
		if err := create(root, f[0], f[1]); err == nil {
			wrote = append(wrote, f[0])
		} else if !errors.Is(err, fs.ErrExist) {
			return wrote, err
		}
	}
	return wrote, nil
}

// declareSitting makes each key of a sitting that the ledger lacks, or that is on another machine.
func declareSitting(root string, l *ledger.Ledger, ring ledger.Keyring, now time.Time) (bool, error) {
	missing := slices.DeleteFunc(slices.Clone(ledger.Sitting), func(role string) bool {
		d, declared := l.Key(role)
		return declared && ring.Holds(d)
	})
	if len(missing) == 0 {
		return false, nil
	}
	operator, err := ring.Signer(l, ledger.Operator)
	if err != nil {
		return false, err
	}
	chain := l.KeyChain()
	for _, role := range missing {
		d, err := ring.Declare(role, role, ledger.RolePowers(role))
		if err == nil {
			_, err = chain.Append(operator, now, d)
		}
		if err != nil {
			return false, err
		}
	}
	return true, chain.Save(root)
}

func create(root, name, text string) error {
	path := filepath.Join(root, name)
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return files.Write(path, []byte(text), 0o644)
}

// Title is a text's first line, without the marks of a heading.
func Title(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return secret.Note(strings.TrimLeft(first, "# "), 100)
}

// Instruct returns the entry that signs a text, and a function that writes the text to its file.
func Instruct(text string, draft record.Hash) (entry ledger.Instruction, write func(root string) error, err error) {
	return instruct("", text, draft)
}

func instruct(mark, text string, draft record.Hash) (entry ledger.Instruction, write func(root string) error, err error) {
	text = strings.TrimSpace(text)
	if Title(text) == "" {
		return entry, nil, errors.New("an instruction needs a first line, which is its title")
	} else if secret.Found(text) {
		return entry, nil, errors.New("the instruction holds a credential, and would be committed: say where to find it instead")
	}
	separates := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(plain.Cut(Title(text), 48)), separates)
	entry = ledger.Instruction{Title: Title(text), SHA256: TextHash([]byte(text)), Draft: draft}
	if secret.Found(mark + strings.Join(words, "-") + "-" + entry.SHA256.String()[:8]) { // the ledger would mask such a name
		words = nil
	}
	entry.Source = InstructionsDir + "/" + mark + strings.Join(append(words, entry.SHA256.String()[:8]), "-") + ".md"
	return entry, func(root string) error {
		if err := create(root, entry.Source, text+"\n"); !errors.Is(err, fs.ErrExist) {
			return err
		}
		if old, err := os.ReadFile(filepath.Join(root, entry.Source)); err != nil || TextHash(old) != entry.SHA256 {
			return fmt.Errorf("%s is in the way, with other text: restore or remove it", entry.Source)
		}
		return nil
	}, nil
}

// Criteria lists the bullets under a constitution's heading "Criteria".
func Criteria(constitution string) (criteria []string) {
	within := false
	for line := range strings.Lines(constitution) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") {
			within = strings.EqualFold(Title(line), "criteria")
		} else if within && (strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")) {
			criteria = append(criteria, line[2:])
		}
	}
	return criteria
}
