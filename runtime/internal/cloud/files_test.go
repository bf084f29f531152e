package cloud

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestTheFoldersAreThoseOfThePythonClients(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(variable, home)
	}
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "xdg"))
	t.Setenv("LOCALAPPDATA", filepath.Join(home, "Local"))
	config, err := os.UserConfigDir() // on macOS, ~/Library/Application Support
	want := []string{
		".", filepath.Join(home, "Local", "OpenStack", "openstack"), filepath.Join(config, "openstack"),
		filepath.Join(home, ".config", "openstack"), "/etc/openstack",
	}
	if got := configFolders(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q (%v)", got, want, err)
	}
}

func TestAnUnreadableFileIsPassedOverUnlessItWasChosen(t *testing.T) {
	read := func(path string) ([]byte, error) {
		return nil, map[string]error{"": fs.ErrNotExist, "missing": fs.ErrNotExist, "closed": fs.ErrPermission}[path]
	}
	for chosen, want := range map[string]error{"": nil, "missing": nil, "closed": fs.ErrPermission} {
		_, path, err := readFirst(read, chosen, []string{"missing", "closed", "open", "later"})
		if !errors.Is(err, want) || err == nil && path != "open" {
			t.Errorf("with %q chosen: %q, %v", chosen, path, err)
		}
	}
}
