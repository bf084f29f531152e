package yaql

import (
	"strconv"
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// compilePattern compiles a pattern in Python's syntax.
func compilePattern(source, flags string) (*regex, error) {
	translated := strings.NewReplacer(`\\`, `\\`, `\Z`, `\z`, "(?P<", "(?<", "{,", "{0,").Replace(source)
	if flags != "" {
		translated = "(?" + flags + ")" + translated
	}
	compiled, err := regexp2.Compile(translated, regexp2.OptionMaintainCaptureOrder())
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = maxMatching
	r := &regex{source: source, flags: flags, compiled: compiled, names: map[string]int{}}
	for i, name := range compiled.GetGroupNames() {
		if r.groupCount = i; name != "" && name != strconv.Itoa(i) {
			r.names[name] = i
		}
	}
	return r, nil
}
