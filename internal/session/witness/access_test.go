package witness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestRightsFollowALinkedFile(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	at := func(name string) string { return filepath.Join(dir, name) }
	for _, err := range []error{
		os.Mkdir(at("profile"), 0o700), os.Mkdir(at("dotfiles"), 0o700), os.WriteFile(at("dotfiles/settings"), nil, 0o600),
		os.Symlink(at("dotfiles/settings"), at("profile/settings")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	rights := Rights(at("profile/settings"), at("profile/absent"))
	if want := []Right{{dir, false}, {at("profile"), false}, {at("dotfiles"), false}, {at("dotfiles/settings"), true}}; !slices.Equal(rights[len(rights)-4:], want) {
		t.Errorf("got %v", rights)
	}
}

func TestAccessCommands(t *testing.T) {
	for goos, want := range map[string]string{
		"linux":   "[setfacl -m u:clerk:rX,g::- /f] [[setfacl -x u:clerk /f] [setfacl -x m:: /f]]",
		"darwin":  "[chmod +a user:clerk allow read,execute /f] [[chmod -a user:clerk allow read,execute /f]]",
		"windows": "[icacls /f /grant clerk:(R)] [[icacls /f /remove:g clerk]]",
	} {
		if r := (Right{"/f", true}); fmt.Sprint(r.Give(goos, "clerk"), r.Take(goos, "clerk")) != want {
			t.Errorf("%s: %v %v", goos, r.Give(goos, "clerk"), r.Take(goos, "clerk"))
		}
	}
}
