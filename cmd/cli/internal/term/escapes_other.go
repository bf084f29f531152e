//go:build !windows

package term

import "os"

func hasEscapes(*os.File) bool { return true }
