//go:build !unix

package fix

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where files have no numeric owner.
func keepOwner(*os.File, fs.FileInfo) {}
