package input

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
)

// IsPlan is false for a file that cannot be read, of which the compiler says best
// what is wrong.
func IsPlan(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 256)
	n, _ := io.ReadFull(f, start)
	return StartsAsPlan(start[:n])
}

// StartsAsPlan reports whether data is meant as a plan rather than as a template,
// even if it is damaged.
func StartsAsPlan(data []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return false
	}
	switch key, _ := decoder.Token(); key {
	case "format_version", "hotc_version", "hash", "required_parameters", "body":
		return true
	}
	return false
}
