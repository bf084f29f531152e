package conform

import (
	_ "embed" // the time zones
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/spelling"
)

// isoFormat is what Python's iso8601 reads. Its groups are the year, month, day,
// hour, minute and second, and the zone's sign, hours and minutes.
var isoFormat = sync.OnceValue(func() *regexp.Regexp {
	const field, zone = `(-\d\d?|\d\d)`, `(?:Z|([-+])(\d\d):?(\d\d)?)?`
	const clock = `[ T](\d\d)(?::?(\d\d))?(?::?(\d\d?)(?:[.,]\d+)?)?`
	return regexp.MustCompile(`^(\d{4})(?:` + field + `(?:` + field + `(?:` + clock + zone + `)?)?)?\n?$`)
})

func parseTime(s string) (time.Time, bool) {
	groups := isoFormat().FindStringSubmatch(s)
	if groups == nil || isDigits(groups[2]) && groups[3] == "" { // YYYYMM is not allowed
		return time.Time{}, false
	}
	number := func(group, absent int) int {
		if n, err := strconv.Atoi(strings.TrimPrefix(groups[group], "-")); err == nil {
			return n
		}
		return absent
	}
	written := [...]int{number(1, 0), number(2, 1), number(3, 1), number(4, 0), number(5, 0), number(6, 0)}
	t := time.Date(written[0], time.Month(written[1]), written[2], written[3], written[4], written[5], 0, time.UTC)
	exists := written == [...]int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()} && t.Year() > 0
	offset := time.Duration(number(8, 0))*time.Hour + time.Duration(number(9, 0))*time.Minute
	exists = exists && offset < 24*time.Hour
	if groups[7] == "+" {
		offset = -offset
	}
	return t.Add(offset), exists
}

func isTime(s string) bool {
	_, ok := parseTime(s)
	return ok
}

func isExpiration(s string) bool {
	t, ok := parseTime(strings.TrimFunc(s, python.IsSpace))
	return s == "" || ok && t.After(time.Now())
}

// timezones has the names that pytz knows, one a line. The catalog's generator writes it.
//
//go:embed timezones.txt
var timezones string

// TimezoneName returns a zone's name as the tz database spells it, or "".
func TimezoneName(s string) string {
	return collect.First(strings.Fields(timezones), func(name string) bool { return strings.EqualFold(name, s) })
}

// isTimezone takes what any release does. It also takes a new place in a known area, unless it looks like a slip
// of the hand: the cloud's list may be newer than ours.
func isTimezone(s string) bool {
	names := strings.Fields(timezones)
	s = strings.NewReplacer("_plus_", "+", "_minus_", "-").Replace(s)
	if s == "" || s == "Factory" || TimezoneName(s) != "" {
		return true
	}
	area, place, _ := strings.Cut(s, "/")
	near, _ := spelling.Nearest(s, names)
	return near == "" && place != "" && !strings.Contains(place, " ") && strings.Contains(timezones, "\n"+area+"/")
}

// A cronField is one column of a cron expression.
type cronField struct {
	low, high int
	names     string
}

func isCron(s string) bool {
	s = strings.ToLower(s)
	switch s {
	case "", "@midnight", "@hourly", "@daily", "@weekly", "@monthly", "@yearly", "@annually":
		return true
	}
	fields := [...]cronField{
		{0, 59, ""}, {0, 23, ""}, {1, 31, "l ?"}, {1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
		{0, 7, "sun mon tue wed thu fri sat ?"}, {0, 59, ""}, {1970, 2099, ""},
	}
	columns := strings.FieldsFunc(s, python.IsSpace)
	if len(columns) < 5 || len(columns) > len(fields) {
		return false
	}
	for i, column := range columns {
		for item := range strings.SplitSeq(column, ",") {
			if !fields[i].accepts(item, len(columns) > 5) {
				return false
			}
		}
	}
	return true
}

// accepts judges one item between commas. croniter takes a zero for a one in a
// range, and in an expression that has seconds.
func (f cronField) accepts(item string, hasSeconds bool) bool {
	if strings.HasPrefix(f.names, "sun") {
		day, nth, hasNth := strings.Cut(item, "#")
		if hasNth && strings.IndexAny(strings.TrimLeft(nth, "0"), "12345") != 0 {
			return false
		}
		item = strings.TrimPrefix(day, "l")
	}
	span, step, hasStep := strings.Cut(item, "/")
	if hasStep && (!isDigits(step) || consistsOf(step, "0")) {
		return false
	}
	if span == "*" || span == "r" || strings.HasPrefix(span, "r(") { // r is a random choice
		return true
	}
	from, to, isRange := strings.Cut(span, "-")
	if f.low == 1 && (hasSeconds || isRange || hasStep) {
		f.low = 0
	}
	return f.has(from) && (!isRange || f.has(to))
}

func (f cronField) has(word string) bool {
	if f.high == 31 {
		word = strings.Trim(word, "w") // the nearest weekday
	}
	if n, ok := python.ParseInt(word); ok {
		return n.Int() >= int64(f.low) && n.Int() <= int64(f.high)
	}
	return slices.Contains(strings.Fields(f.names), word)
}
