package fix

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner has nothing to do where files have no numeric owner.
func keepOwner(*os.File, fs.FileInfo) {}

// hasOtherNames reports whether a file has several hard links.
func hasOtherNames(path string, _ fs.FileInfo) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) == nil && info.NumberOfLinks > 1
}
