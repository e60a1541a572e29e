package rule

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// CompanyFile is where the background keeps the company's rules within the home, for the hook to read.
const CompanyFile = "company-rules.json"

const companyFormat = 1

// Company is the rules that an account sets for all its machines, as a Court serves them.
// Each line of Rules is one of:
//
//	[shadow] [in REPO[,REPO…]] CONDITION
//	[in REPO[,REPO…]] instruction WORDS
//	allow-override
type Company struct {
	Version int      `json:"version"`
	SHA256  string   `json:"sha256"`
	Rules   []string `json:"rules"`
	Note    string   `json:"note,omitempty"`
	Account string   `json:"account,omitempty"`
}

// CompanyHash is the SHA-256 of JSON.stringify({rules, version}), in hex.
func CompanyHash(rules []string, version int) string {
	var b bytes.Buffer
	out := json.NewEncoder(&b)
	out.SetEscapeHTML(false)
	_ = out.Encode(map[string]any{"rules": append([]string{}, rules...), "version": version}) // strings and a number cannot fail
	// JavaScript leaves these two as they are.
	text := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029").Replace(b.String())
	return record.Sum([]byte(strings.TrimSuffix(text, "\n"))).String()
}

// Verify checks the rules against their hash.
func (c Company) Verify() error {
	if !strings.EqualFold(c.SHA256, CompanyHash(c.Rules, c.Version)) {
		return errors.New("the company's rules do not match their hash")
	}
	return nil
}

// String names the rules as a mandate's particulars do.
func (c Company) String() string {
	return fmt.Sprintf("sha256 %s (version %d, %s)", c.SHA256, c.Version, c.Account)
}

// CompanyTerms is what a company's lines mean in one repository.
type CompanyTerms struct {
	Rules    []Rule
	Duties   []string // the words of its instruction lines
	Override bool     // the operator may lift a rule in an emergency, on the record
	Problems []Problem
}

// CheckCompanyLine reports why a Court should not accept a line of company rules.
func CheckCompanyLine(text string) error {
	if strings.ContainsAny(text, "\r\n") {
		return errors.New("a rule is one line")
	}
	if problems := (Company{Rules: []string{text}}).Terms(nil).Problems; len(problems) > 0 {
		return errors.New(problems[0].Message)
	}
	return nil
}

// Terms reads the lines that apply in a repository with these remotes, each as HOST/OWNER/NAME.
// A line that this release cannot read stays in the hash and holds nothing.
func (c Company) Terms(remotes []string) (t CompanyTerms) {
	only := -1
	for i, text := range c.Rules {
		text, shadow, repos := companyPrefixes(Tidy(text))
		for _, repo := range repos {
			if err := deadRepo(repo); err != nil {
				t.Problems = append(t.Problems, Problem{"company rules", i + 1, err.Error()})
			}
		}
		here := len(repos) == 0 || slices.ContainsFunc(repos, func(repo string) bool {
			return slices.ContainsFunc(remotes, func(remote string) bool { return plain.Wildcard(repo, strings.ToLower(remote)) })
		})
		switch word, rest := firstWord(text); {
		case word == "allow-override" && rest == "":
			t.Override = t.Override || here && !shadow
		case word == "instruction" && rest != "":
			if here && !shadow {
				t.Duties = append(t.Duties, rest)
			}
		case isComment(text) && !shadow && repos == nil:
		default:
			r, err := Parse(text)
			// No disk can settle a doubt for a whole company. The rule still applies as one path.
			if doubt := r.Settle(func(string) bool { return false }); doubt != nil {
				t.Problems = append(t.Problems, Problem{"company rules", i + 1, doubt.Error()})
			}
			r.Origin, r.File, r.Line, r.Shadow, r.Repos = FromCompany, c.Account, i+1, shadow, repos
			switch {
			case err != nil:
				t.Problems = append(t.Problems, Problem{"company rules", i + 1, err.Error()})
			case !here:
			case r.Kind == OnlyWrite && only >= 0 && t.Rules[only].Ask == r.Ask && t.Rules[only].Shadow == shadow:
				t.Rules[only].widen(r)
			default:
				if r.Kind == OnlyWrite {
					only = len(t.Rules)
				}
				t.Rules = append(t.Rules, r)
			}
		}
	}
	for i := range t.Rules {
		t.Rules[i].Firm = !t.Override
	}
	return t
}

func companyPrefixes(text string) (rest string, shadow bool, repos []string) {
	for {
		switch word, rest := firstWord(text); word {
		case "shadow":
			text, shadow = rest, true
		case "in":
			for list := ","; strings.HasSuffix(list, ","); {
				list, rest, _ = strings.Cut(rest, " ")
				for repo := range strings.FieldsFuncSeq(strings.TrimSuffix(list, ":"), func(r rune) bool { return r == ',' }) {
					repos = append(repos, strings.ToLower(cleanPlace(repo)))
				}
			}
			text = rest
		default:
			return text, shadow, repos
		}
	}
}

// CachedCompany is the company's rules as this machine last read them.
type CachedCompany struct {
	Format  int       `json:"format"`
	Fetched time.Time `json:"fetched"`
	Company
}

// SaveCompany adopts what a Court served at now, if it matches its hash.
// The zero Company says that the account sets no rules, which takes them away.
func SaveCompany(h home.Home, c Company, now time.Time) error {
	if len(c.Rules) == 0 && c.SHA256 == "" {
		c.SHA256 = CompanyHash(nil, c.Version)
	}
	if err := c.Verify(); err != nil {
		return err
	}
	data, err := json.MarshalIndent(CachedCompany{companyFormat, now.UTC(), c}, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(h.Path(CompanyFile), append(data, '\n'), 0o600)
}

// LoadCompany returns what SaveCompany stored. The error is fs.ErrNotExist on a machine that never read any.
func LoadCompany(h home.Home) (CachedCompany, error) {
	path := h.Path(CompanyFile)
	data, err := files.Read(path, 4<<20)
	if err != nil {
		return CachedCompany{}, err
	}
	var c CachedCompany
	err = json.Unmarshal(data, &c)
	if c.Format > companyFormat {
		return CachedCompany{}, &record.NewerError{What: path, Version: c.Format}
	} else if err == nil {
		err = c.Verify()
	}
	if err != nil {
		return CachedCompany{}, fmt.Errorf("%s is damaged, and `bailiff sync` fetches it again: %w", path, err)
	}
	return c, nil
}
