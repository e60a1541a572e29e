package protect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

const (
	// systemFolders are in small letters, with slashes and no drive.
	systemFolders words.Set = "/ /applications /bin /boot /data /dev /etc /home /lib /lib32 /lib64 /library /media /mnt /nix /opt /private " +
		"/private/etc /private/var /proc /root /run /sbin /snap /srv /sys /system /users /usr /usr/bin /usr/include /usr/lib /usr/lib64 /usr/libexec " +
		"/usr/local /usr/local/bin /usr/local/lib /usr/sbin /usr/share /var /var/backups /var/db /var/lib /var/log /var/mail /var/www " +
		"/volumes /opt/homebrew /windows /windows/system32 /programfiles /programfiles(x86) /programdata " +
		"/var/lib/docker /var/lib/docker/volumes /var/lib/mysql /var/lib/postgresql /var/lib/postgresql/data /var/lib/mongodb /var/lib/redis"
	// brewData are where Homebrew's database servers keep their data, below its prefix and without a version such as "@16".
	brewData words.Set = "/var /var/postgres /var/postgresql /var/mysql /var/mongodb /var/db/redis"
	// homeParts are the folders of a home that hold a person's own things.
	homeParts words.Set = "documents desktop downloads pictures photos music movies videos library applications dropbox onedrive appdata " +
		".ssh .gnupg .aws .kube .config .local .local/share library/keychains library/mail library/applicationsupport library/mobiledocuments"
	// historyParts are what a git folder cannot do without.
	historyParts words.Set = "objects objects/pack refs refs/heads packed-refs HEAD logs modules"

	scratchFolders words.Set = "/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm"
	// homeCaches fill up again by themselves.
	homeCaches words.Set = ".cache Library/Caches Library/Developer/Xcode/DerivedData .npm .pnpm-store .yarn .bun/install .gradle .m2/repository " +
		".cargo/registry .rustup go/pkg .nuget/packages .Trash AppData/Local/Temp"
	// installFolders hold software that can be fetched again.
	installFolders words.Set = "/usr/local/go /usr/local/lib/* /usr/local/cuda* /usr/local/aws-cli /usr/share/dotnet /usr/lib/jvm/* /var/cache/* " +
		"/var/lib/apt/lists* /opt/homebrew/cellar/* /opt/hostedtoolcache* /applications/*.app"
	// rebuiltNames are the folders that a build or an install makes again, for a machine whose disk cannot be asked.
	rebuiltNames words.Set = "modules dist build out target cache caches tmp temp venv pycache next nuxt vendor coverage logs log"
)

// fold spells a path as the tables above do.
func fold(path string) string {
	path = filepath.ToSlash(strings.TrimPrefix(path, filepath.VolumeName(path)))
	return strings.ToLower(strings.ReplaceAll(path, " ", ""))
}

// vital says what a folder is, if nobody means to lose all of it. home is the home folder of the machine that it is on.
func vital(path, home string) (what string, is bool) {
	folded := fold(path)
	switch part, inHome := files.Below(fold(home), folded); {
	case folded == "/":
		return "everything on the machine", true
	case files.Inside(folded, fold(home)):
		return "the whole home folder", true
	case inHome:
		return "all of ~/" + filepath.ToSlash(strings.TrimPrefix(path[min(len(path), len(home)+1):], "/")), homeParts.Has(part)
	case isBrewData(folded):
		return "the databases in " + path, true
	case isOthersRoot(folded):
		return "all of " + shell.Show(path), shell.Known(path)
	}
	return "the system folder " + path, systemFolders.Has(folded)
}

func isBrewData(folded string) bool {
	for _, prefix := range [...]string{"/opt/homebrew", "/usr/local"} {
		if rest, found := strings.CutPrefix(folded, prefix); found {
			return brewData.Has(strings.TrimRight(rest, "@.0123456789"))
		}
	}
	return false
}

// isOthersRoot reports the top of any user's home, or of a mounted disk.
func isOthersRoot(folded string) bool {
	return fitsAny("/home/* /users/* /volumes/* /mnt/* /media/*", folded) && strings.Count(folded, "/") == 2 ||
		fitsAny("/mnt/?/users/* /mnt/?/users /mnt/?/windows", folded) && strings.Count(folded, "/") <= 4 // Windows's own, seen from WSL
}

// isScratch reports whether path is in a temporary folder or a cache. A project or a home that is kept there is not.
func (c *checker) isScratch(path string) bool {
	for cache := range homeCaches.All() {
		if files.Inside(filepath.Join(c.Home, cache), path) && !files.Inside(c.Project, path) {
			return true
		}
	}
	if files.Inside(c.Project, path) || files.Inside(c.Home, path) {
		return false
	}
	inside := func(folder string) bool { return files.Inside(folder, path) }
	return inside(filepath.Clean(os.TempDir())) || slices.ContainsFunc(strings.Fields(string(scratchFolders)), inside)
}

func isInstalled(path string) bool { return fitsAny(installFolders, fold(path)) }

// emptied returns the folder whose whole content a pattern names: "a/*" gives "a".
func emptied(path string) (folder string, is bool) {
	for strings.Contains(filepath.Base(path), "*") && strings.Trim(filepath.Base(path), ".*") == "" {
		path, is = filepath.Dir(path), true
	}
	return path, is
}
