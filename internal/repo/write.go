package repo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// RoleDomain ends the address of every commit that a sitting makes.
const RoleDomain = "@assize.invalid"

// Record makes a commit, with a role as its author.
func (r *Repo) Record(tree, role, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	email := role + RoleDomain
	return trimmed(r.run(git.Command{Stdin: []byte(message + "\n"), Env: []string{
		"GIT_AUTHOR_NAME=" + role, "GIT_AUTHOR_EMAIL=" + email, "GIT_COMMITTER_NAME=" + role, "GIT_COMMITTER_EMAIL=" + email,
	}}, args...))
}

// inIndex gives use an index of its own that holds base's files, and a way to run git on it.
func (r *Repo) inIndex(base string, c git.Command, use func(run func(args ...string) (string, error)) error) error {
	dir, err := os.MkdirTemp("", "bailiff-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	c.Env = append(c.Env, "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	run := func(args ...string) (string, error) {
		return r.run(c, append([]string{"-c", wholeTree}, args...)...)
	}
	if _, err := run("read-tree", base); err != nil {
		return err
	}
	return use(run)
}

// wholeTree is the setting that keeps a sparse checkout from leaving files out.
const wholeTree = "core.sparseCheckout=false"

// edit returns the tree that some commands make of base.
func (r *Repo) edit(base string, c git.Command, commands ...[]string) (tree string, err error) {
	err = r.inIndex(base, c, func(run func(...string) (string, error)) (err error) {
		for _, args := range append(commands, []string{"write-tree"}) {
			if tree, err = trimmed(run(args...)); err != nil {
				return err
			}
		}
		return nil
	})
	return tree, err
}

// With returns base's tree with one file written.
func (r *Repo) With(base, path string, content []byte) (string, error) {
	blob, err := trimmed(r.run(git.Command{Stdin: content}, "hash-object", "-w", "--stdin"))
	if err != nil {
		return "", err
	}
	return r.edit(base, git.Command{}, []string{"update-index", "--add", "--cacheinfo", "100644", blob, path})
}

// Keeps reports whether the whole of one commit's change is in the files of head, however it got there.
func (r *Repo) Keeps(head, commit string) bool {
	patch, err := r.Output("diff-tree", "--patch", "--binary", "--root", commit)
	if err != nil {
		return false
	}
	err = r.inIndex(head, git.Command{Stdin: []byte(patch)}, func(run func(...string) (string, error)) error {
		_, err := run("apply", "--cached", "--check", "--reverse", "--whitespace=nowarn", "-C1")
		return err
	})
	return err == nil
}

// Snapshot returns the tree of the files in dir, which began as a checkout of
// base. It leaves the folder except as it was, and leaves out what was lent to
// dir. It does not use dir's own git folder, whose settings an agent may have
// changed to run a program.
func (r *Repo) Snapshot(dir, base, except string, lent []string) (string, error) {
	commands := [][]string{{"add", "--all", "--", ".", ":(exclude)" + except}}
	for some := range slices.Chunk(lent, 200) {
		commands = append(commands, append([]string{"--literal-pathspecs", "rm", "-rf", "--cached", "--ignore-unmatch", "--"}, some...))
	}
	return r.edit(base, git.Command{Dir: dir, Env: []string{"GIT_DIR=" + r.Common, "GIT_WORK_TREE=" + dir}}, commands...)
}

// Checkout replaces dir with a work tree at commit. It shares the repository's
// objects but no branch, and can reach no remote, so nothing done in it can move a ref.
func (r *Repo) Checkout(commit, dir string) error {
	if err := errors.Join(files.RemoveAll(dir), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	if _, err := r.Output("clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", "--template=", "--", r.Common, dir); err != nil {
		return err
	}
	commands := [][]string{{"remote", "remove", "origin"}, {"-c", wholeTree, "checkout", "--quiet", "-B", "assize-work", commit}}
	for _, args := range append(commands, r.namedRemotes()...) {
		if _, err := r.run(git.Command{Dir: dir}, args...); err != nil {
			return err
		}
	}
	return nil
}

// namedRemotes returns the commands that give a checkout the names of this
// repository's remotes, by which a company's rules know a project. They carry
// no credentials, and ask for a transport that does not exist.
func (r *Repo) namedRemotes() (commands [][]string) {
	for _, setting := range r.Config("") {
		dot := strings.LastIndexByte(setting.Key, '.')
		remote, key := setting.Key[:dot+1], setting.Key[dot+1:]
		if strings.HasPrefix(remote, "remote.") && (key == "url" || key == "pushurl") {
			commands = append(commands,
				[]string{"config", "--add", "--", setting.Key, git.Place(setting.Value)},
				[]string{"config", "--", remote + "vcs", "closed-in-a-sitting"})
		}
	}
	return commands
}

// Ignore has git ignore some paths in the checkout at dir.
func Ignore(dir string, paths []string) error {
	var text strings.Builder
	for _, path := range paths {
		text.WriteString("/" + path + "\n")
	}
	info := filepath.Join(dir, ".git", "info")
	return errors.Join(os.MkdirAll(info, 0o700), os.WriteFile(filepath.Join(info, "exclude"), []byte(text.String()), 0o600))
}
