//go:build !linux

package lease

import (
	"errors"
	"net"
	"os"
	"runtime"
	"syscall"
)

// machine names the set of processes that this one can see, or is "". Clones of
// one image share a host name, so the network hardware is part of it.
func machine() string {
	host, err := os.Hostname()
	cards, _ := net.Interfaces()
	for _, card := range cards {
		if err == nil && len(card.HardwareAddr) > 0 {
			return host + " " + card.HardwareAddr.String()
		}
	}
	return ""
}

func isDead(pid int) bool {
	const windowsNoSuchProcess = syscall.Errno(87) // ERROR_INVALID_PARAMETER
	process, err := os.FindProcess(pid)
	if err != nil {
		return runtime.GOOS == "windows" && errors.Is(err, windowsNoSuchProcess)
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
