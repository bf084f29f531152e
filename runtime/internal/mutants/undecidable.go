package mutants

import (
	"regexp"
	"strings"
)

// An excuse is a reason for which the same stack could deploy on another cloud, or for another user.
type excuse struct {
	cause  string
	reason *regexp.Regexp
	// fixture limits it to stacks that use a fixture. Where the stack makes the object itself, all is known.
	fixture bool
}

// excuses is the whole list. Any other failure counts as one that can be decided offline.
var excuses = []excuse{
	{cause: "policy", reason: regexp.MustCompile(`disallowed by policy|Policy doesn't allow`)},
	{cause: "quota", reason: regexp.MustCompile(`(?i)quota exceeded|OverQuota`)},
	{cause: "the cloud's content", reason: regexp.MustCompile(`No valid host|larger than the flavor allows|owned by a different tenant`)},
	{cause: "the cloud's content", reason: regexp.MustCompile(`mac address \S+ is in use|incompatible with VIP`), fixture: true},
	{cause: "the operator's settings", reason: regexp.MustCompile(`Invalid share protocol provided|dns_domain option in neutron.conf`)},
	{cause: "driver", reason: regexp.MustCompile(`network_type value '\w+' not supported|physical_network '[^']+' unknown|Provider '\w+' does not support`)},
}

// undecidable returns why the failure of a trial cannot be decided offline, or "".
func undecidable(t Trial) string {
	for _, e := range excuses {
		if e.reason.MatchString(t.Reason) && (!e.fixture || strings.Contains(t.Template, "get_param")) {
			return e.cause
		}
	}
	return ""
}
