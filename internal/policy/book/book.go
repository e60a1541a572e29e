// Package book gathers the rules that apply in one place: from the instruction
// files that a launcher would read there, the README, and the company.
package book

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/rule"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// maxNested bounds the folders below the root that are read before any work is done in them.
const maxNested = 500

// Site is where rules are looked for.
type Site struct {
	Home     home.Home
	Project  string             // the top of the work tree, or else the folder that work started in
	Profiles []launcher.Profile // whose own instruction files and settings count
	// Near are the folders below the project's top that have been worked in, relative to it, with slashes.
	Near []string
	// Far are the others that have instruction files. Only their blocks about paths hold yet.
	Far []string
}

// SiteOf returns the site of work that starts in dir, under any launcher's current profile.
func SiteOf(h home.Home, dir string) Site {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	site := Site{Home: h, Project: dir}
	if repo, ok := git.Find(dir); ok {
		site.Project = repo.Root
	}
	for _, spec := range adapters.All {
		site.Profiles = append(site.Profiles, spec.Current(h.User(), os.Getenv))
	}
	site.Visit(dir)
	site.Survey()
	return site
}

// Visit notes that work is done in dir, and reports whether that brings in an instruction file.
func (s *Site) Visit(dir string) bool {
	var near []string
	for strings.HasPrefix(dir, s.Project+string(filepath.Separator)) {
		rel := filepath.ToSlash(dir[len(s.Project)+1:])
		if slices.Contains(s.Near, rel) {
			break
		}
		if isRepository(dir) { // it is a place of its own: see Elsewhere
			near = nil
		} else if !installed(rel) && hasInstructions(dir) {
			near = append(near, rel)
		}
		dir = filepath.Dir(dir)
	}
	s.Near = append(s.Near, near...)
	return len(near) > 0
}

// installed reports whether a folder holds other people's code, or a launcher's own files.
func installed(rel string) bool {
	return slices.ContainsFunc(strings.Split(rel, "/"), func(name string) bool {
		return name == "node_modules" || name == "site-packages" || name == ".git" || name != ".github" && slices.Contains(instructionFolders, name)
	})
}

// Survey fills in Far from the files that git tracks.
func (s *Site) Survey() {
	repo, ok := git.Find(s.Project)
	if !ok {
		return
	}
	index, _ := repo.Index() // without it, a folder's file is still read when work reaches it
	for _, e := range index {
		if cut := strings.LastIndexByte(e.Path, '/'); cut > 0 && len(s.Far) < maxNested && slices.Contains(instructionNames, e.Path[cut+1:]) {
			if dir := e.Path[:cut]; !installed(dir) && !slices.Contains(s.Far, dir) {
				s.Far = append(s.Far, dir)
			}
		}
	}
}

// Book is what holds at a site.
type Book struct {
	Site
	Rules       []rule.Rule
	Permissions rule.Permissions
	Problems    []rule.Problem
	Files       []File
	Company     string // its rules' hash, version and account; empty if they could not be read
	Duties      []string
	Guarded     []Guarded
	Worktrees   []string // the project's other work trees
	RealHome    string   // Home, with links resolved
	Fold        bool     // the disk ignores case
	Ignored     []string // the ids of the rules in prose that the operator has set aside

	stamps []stamp
	// Guards works these out when it is first called.
	guards      []Guard
	guardStamps []uint64
}

// File is a file that rules were read from.
type File struct {
	Path   string
	SHA256 record.Hash
	Base   string // the folder that it speaks of: see rule.Rule.Base
}

// A stamp is the state of something whose change would change the book.
type stamp struct {
	path  string
	value uint64
	// holds is, for a folder, which of the files that rules come from are in it. A folder
	// changes whenever any file in it comes or goes, and mostly it is none of these.
	holds string
}

// unsettled is no file's stamp. It stands for one that is too fresh to trust.
const unsettled = 2

func settled(info files.Info, now time.Time) uint64 {
	if info.Fresh(now) {
		return unsettled
	}
	return info.Stamp
}

var readmeNames = []string{"README.md", "readme.md", "README", "README.txt", "README.rst"}

// holdings lists the names in dir that rules can come from, between slashes.
func (s Site) holdings(dir string) string {
	found := "/"
	look := func(names ...string) {
		for _, name := range names {
			if files.Stat(dir+string(filepath.Separator)+name).Stamp != 0 {
				found += name + "/"
			}
		}
	}
	look(instructionNames...)
	look(instructionFolders...)
	if dir == s.Project {
		look(readmeNames...)
	}
	return found
}

// Current reports whether nothing that the book was made from has changed, and
// whether the book took new stamps to find that out, and so is worth storing again.
func (b *Book) Current(now time.Time) (current, restamped bool) {
	for i, s := range b.stamps {
		info := files.Stat(s.path)
		if info.Stamp == s.value {
			continue
		}
		if s.holds == "" || s.holds != b.holdings(s.path) {
			return false, false
		}
		b.stamps[i].value, restamped = settled(info, now), true
	}
	return true, restamped
}

// Load reads the rules of a site. With an earlier book, it does not read again the settings that are unchanged.
func Load(site Site, earlier *Book) *Book {
	l := loader{Book: &Book{Site: site, RealHome: string(site.Home)}, now: time.Now(), seen: map[read]bool{}, keys: map[string]int{}}
	if real, err := filepath.EvalSymlinks(l.RealHome); err == nil {
		l.RealHome = real
	}
	top := files.Stat(site.Project)
	swapped := filepath.Join(filepath.Dir(site.Project), strings.Map(unicode.SimpleFold, filepath.Base(site.Project)))
	l.Fold = runtime.GOOS == "windows" || swapped != site.Project && top.Stamp != 0 && files.Stat(swapped).Stamp == top.Stamp
	if l.stamp(site.Home.Path(ignoredFile)).Stamp != 0 {
		l.Ignored = IgnoredRules(site.Home)
	}
	repo, _ := git.Find(site.Project)
	if repo.Root == site.Project && l.stamp(filepath.Join(repo.Common, "worktrees")).Dir {
		l.Worktrees = slices.DeleteFunc(repo.Worktrees(), func(root string) bool { return root == site.Project })
	}
	for _, profile := range site.Profiles {
		l.profile(profile, earlier)
	}
	l.project(repo)
	l.company(repo)
	// The operator's own blocks come first, and so are the ones that a hold names.
	order := []rule.Origin{rule.FromCompany, rule.FromBlock, rule.FromProse}
	slices.SortStableFunc(l.Rules, func(a, b rule.Rule) int { return slices.Index(order, a.Origin) - slices.Index(order, b.Origin) })
	return l.Book
}

func (l *loader) project(repo git.Repo) {
	holds := l.folder(l.Project, "", true)
	for _, name := range readmeNames {
		if strings.Contains(holds, "/"+name+"/") && l.file(source{path: filepath.Join(l.Project, name), dir: l.Project, readme: true, near: true}) {
			break
		}
	}
	// A file that was never committed is only in the main work tree.
	if main := filepath.Dir(repo.Common); repo.Dir != repo.Common && slices.Contains(l.Worktrees, main) {
		l.folder(main, "", true)
	}
	for dir := l.Project; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		l.folder(dir, "", true)
	}
	for _, rel := range l.Near {
		l.folder(filepath.Join(l.Project, rel), rel, true)
	}
	l.Far = slices.DeleteFunc(slices.Clone(l.Far), func(rel string) bool {
		had := len(l.Rules)
		if !slices.Contains(l.Near, rel) {
			l.folder(filepath.Join(l.Project, rel), rel, false)
		}
		return len(l.Rules) == had
	})
}

func (l *loader) company(repo git.Repo) {
	if l.stamp(l.Home.Path(rule.CompanyFile)).Stamp == 0 {
		return
	}
	cached, err := rule.LoadCompany(l.Home)
	if err != nil {
		l.problem(l.Home.Path(rule.CompanyFile), err)
		return
	}
	var remotes []string
	if repo.Root != "" {
		remotes = repo.Places()
	}
	terms := cached.Terms(remotes)
	l.Company, l.Duties, l.Problems = cached.String(), terms.Duties, append(l.Problems, terms.Problems...)
	if len(cached.Rules) == 0 {
		l.Company = NoCompanyRules
	}
	for _, r := range terms.Rules {
		l.add(r)
	}
}

// NoCompanyRules is Book.Company for an account that is known to set none.
const NoCompanyRules = "none"

func (l *loader) problem(path string, err error) {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	l.Problems = append(l.Problems, rule.Problem{File: path, Message: "its rules could not be read: " + err.Error()})
}

// Show spells a path the short way for a person.
func (s Site) Show(path string) string {
	if rel, ok := strings.CutPrefix(path, s.Project+string(filepath.Separator)); ok {
		return filepath.ToSlash(rel)
	} else if rel, ok := strings.CutPrefix(path, s.Home.User()+string(filepath.Separator)); ok {
		return "~/" + filepath.ToSlash(rel)
	}
	return path
}
