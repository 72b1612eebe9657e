//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWriteFile_ReplacesTargetAtomically(t *testing.T) {
	directory := t.TempDir()
	target, symlink, hardLink := filepath.Join(directory, "target"), filepath.Join(directory, "symlink"), filepath.Join(directory, "hard")
	for _, err := range []error{
		os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, symlink), os.Link(target, hardLink),
		writeFile(symlink, []byte("new")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	// The hard link keeps the old inode, which a write in place would have truncated.
	for name, expected := range map[string]string{target: "new", symlink: "new", hardLink: "old"} {
		if actual, err := os.ReadFile(name); err != nil || string(actual) != expected {
			t.Errorf("%s contains %q (%v), expected %q", name, actual, err, expected)
		}
	}
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the target has %v (%v), expected its permissions 0600", info, err)
	}
}
