package yaql

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/itchyny/timefmt-go"
)

// text is Python's str of a datetime.
func (t datetime) text() string {
	layout := time.DateTime
	if t.Nanosecond() != 0 {
		layout += ".000000"
	}
	if _, seconds := t.Zone(); seconds%60 != 0 {
		return t.Format(layout + "-07:00:00")
	}
	return t.Format(layout + "-07:00")
}

// text is Python's str of a timedelta.
func (t timespan) text() string {
	days, rest := floorDivide(t.micros, big.NewInt(microsPerDay))
	clock := time.UnixMicro(rest.Int64()).UTC()
	s := strconv.Itoa(clock.Hour()) + clock.Format(":04:05")
	if clock.Nanosecond() != 0 {
		s += clock.Format(".000000")
	}
	switch {
	case days.Sign() == 0:
		return s
	case days.BitLen() == 1:
		return fmt.Sprintf("%v day, %s", days, s)
	}
	return fmt.Sprintf("%v days, %s", days, s)
}

// repr is Python's repr of a datetime.
func (t datetime) repr() string {
	const alwaysShown = 5
	all := t.fields()
	fields := all[:]
	for len(fields) > alwaysShown && fields[len(fields)-1] == 0 {
		fields = fields[:len(fields)-1]
	}
	zone := "tzutc()"
	if _, seconds := t.Zone(); seconds != 0 {
		zone = fmt.Sprintf("tzoffset(None, %d)", seconds)
	}
	return fmt.Sprintf("datetime.datetime(%s, tzinfo=%s)", strings.ReplaceAll(strings.Trim(fmt.Sprint(fields), "[]"), " ", ", "), zone)
}

// repr is Python's repr of a timedelta.
func (t timespan) repr() string {
	var fields []string
	rest := t.micros
	for _, unit := range []string{"days", "seconds", "microseconds"} {
		var count *big.Int
		if count, rest = floorDivide(rest, big.NewInt(microsPer(unit))); count.Sign() != 0 {
			fields = append(fields, unit+"="+count.String())
		}
	}
	return "datetime.timedelta(" + cmp.Or(strings.Join(fields, ", "), "0") + ")"
}

var directivePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-_0^#]*\d*.?`) })

func (m *machine) strftime(t datetime, format string) text {
	m.step(2 * len(format))
	return text(directivePattern().ReplaceAllStringFunc(format, func(directive string) string {
		switch name, _ := t.Zone(); directive {
		case "%Z":
			return name
		case "%Y":
			return strconv.Itoa(t.Year()) // glibc does not pad it
		case "%:", "%+", "%v":
			return directive // extensions that glibc lacks
		}
		return string(m.newText(timefmt.Format(t.Time, directive)))
	}))
}

func (m *machine) strptime(s, format string) datetime {
	m.step(len(s) + len(format))
	valid := true
	for _, directive := range directivePattern().FindAllString(format, -1) {
		valid = valid && len(directive) == 2 && strings.Contains("aAbBcdfGHIjmMpSuUVwWxXyYzZ%", directive[1:])
	}
	// Python takes any run of white space for any other.
	squeezed, layout := strings.Join(strings.Fields(s), " "), strings.Join(strings.Fields(format), " ")
	t, err := timefmt.Parse(squeezed, layout)
	if err == nil && strings.Contains(layout, "%d") {
		// timefmt moves 30 February into March. January has room for any day.
		january, _ := timefmt.Parse(squeezed+" 01", layout+" %m")
		valid = valid && january.Day() == t.Day()
	}
	if !valid || err != nil || t.Year() < 1 {
		m.fail("cannot read %s as a date in the format %s", m.show(text(s)), m.show(text(format)))
	}
	return datetime{t.In(m.zone(datetime{t}.offset()))}
}

// The parts of a date as people write it. The library uses dateutil, which
// guesses at still more forms.
var datePatterns = sync.OnceValue(func() []*regexp.Regexp {
	const (
		weekday = `(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?`
		month   = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`
		day     = `(?P<day>\d\d?)(?:st|nd|rd|th)?`
		year    = `(?P<year>\d{4})`
		clock   = `(?P<hour>\d\d?)(?::?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?)? *(?P<half>[ap]m)?` +
			` *(?P<zone>z|[a-z]{3,5})?(?:(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?`
		anyYear = `(?P<year>\d{4}|\d\d)`
		atClock = `(?:(?:t|,? +(?:at +)?)` + clock + `)?`
	)
	var patterns []*regexp.Regexp
	for _, form := range []string{
		year + `[-/.](?P<month>\d\d?)[-/.]` + day + atClock,
		year + `(?P<month>\d\d)(?P<day>\d\d)(?:[t ]?` + clock + `)?`,
		`(?P<month>0?\d|1[0-2])[-/.]` + day + `[-/.]` + anyYear + atClock,
		day + `[-/.](?P<month>\d\d?)[-/.]` + anyYear + atClock,
		month + `[- ]+` + day + `[-, ]+` + year + atClock,
		day + `[-/ ]*(?:of )?` + month + `[-/, ]*` + year + atClock,
		year + `[-/ ]` + month + `[-/ ]` + day + atClock,
		month + ` +` + day + ` +` + clock + ` +` + year,
	} {
		patterns = append(patterns, regexp.MustCompile(`^`+weekday+form+`$`))
	}
	return patterns
})

// readDate reads a date without a format.
func (m *machine) readDate(s string) datetime {
	m.step(50 + len(s))
	clean := strings.ToLower(strings.TrimSpace(s))
	for _, pattern := range datePatterns() {
		if parts := pattern.FindStringSubmatch(clean); parts != nil {
			return m.assembleDate(s, func(name string) string { return parts[pattern.SubexpIndex(name)] })
		}
	}
	if strings.ContainsFunc(s, isASCIIDigit) {
		m.requireLive() // Heat may make sense of it, filling in from today's date
	}
	panic(m.at.errorf("cannot read %s as a date: write it as 2006-01-02T15:04:05, or give a format", m.show(text(s))))
}

func (m *machine) assembleDate(s string, part func(name string) string) datetime {
	const months, noon = "janfebmaraprmayjunjulaugsepoctnovdec", 12
	number := func(name string) int {
		n, _ := strconv.Atoi(part(name))
		return n
	}
	micros, _ := strconv.Atoi((part("fraction") + "000000")[:6])
	fields := dateFields{number("year"), number("month"), number("day"), number("hour"), number("minute"), number("second"), micros}
	if name := part("month"); len(name) >= 3 {
		fields[1] = strings.Index(months, name[:3])/3 + 1
	}
	if len(part("year")) == 2 {
		m.requireLive() // the century is the one that brings the year nearest to this one
		fields[0] += (time.Now().Year() + 49 - fields[0]) / 100 * 100
	}
	if half := part("half"); half == "pm" && fields[3] < noon {
		fields[3] += noon
	} else if half == "am" && fields[3] == noon {
		fields[3] = 0
	}
	offset := big.NewInt(int64(number("hours")*60+number("minutes")) * microsPer("minutes"))
	// dateutil reads GMT+3 as POSIX does, three hours behind. A zone's name alone counts as UTC.
	if (part("sign") == "-") == (part("zone") == "") {
		offset.Neg(offset)
	}
	t, ok := fields.in(m.zone(timespan{offset}))
	if !ok {
		m.fail("there is no such date or time as %s", m.show(text(s)))
	}
	return t
}
