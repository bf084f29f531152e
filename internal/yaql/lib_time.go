package yaql

import (
	"math/big"
	"time"
)

// Dates, times and the spans between them.
var timeRows = []row{
	{function, "datetime(year integer, month integer, day integer, hour integer = 0, minute integer = 0, second integer = 0, " +
		"microsecond integer = 0, offset timespan = _)", func(c *call) value { return c.dateFrom(0, datetime{}) }},
	{function, "datetime(timestamp number, offset timespan = _)", func(c *call) value {
		seconds := c.exact(c.args[0])
		since := roundHalfEven(seconds.Mul(seconds, big.NewRat(microsPerSecond, 1)))
		return c.shifted(datetime{time.Unix(0, 0).In(c.zone(c.args[1]))}, since)
	}},
	{function, "datetime(string string, format string? = null)", func(c *call) value {
		if c.text(1) == "" {
			return c.readDate(c.text(0))
		}
		return c.strptime(c.text(0), c.text(1))
	}},
	{method, "replace(dt datetime, year integer? = null, month integer? = null, day integer? = null, hour integer? = null, " +
		"minute integer? = null, second integer? = null, microsecond integer? = null, offset timespan? = null)",
		func(c *call) value { return c.dateFrom(1, c.date(0)) }},
	{method, "format(dt datetime, format string) string", func(c *call) value { return c.strftime(c.date(0), c.text(1)) }},
	{function, "timespan(days integer = 0, hours integer = 0, minutes integer = 0, seconds whole = 0, milliseconds whole = 0, " +
		"microseconds whole = 0)", func(c *call) value {
		total := new(big.Int)
		for i, unit := range []string{"days", "hours", "minutes", "seconds", "milliseconds", "microseconds"} {
			total.Add(total, new(big.Int).Mul(c.big(i), big.NewInt(microsPer(unit))))
		}
		return c.timespan(total)
	}},
	{function, "now(offset timespan? = null)", func(c *call) value {
		c.requireLive()
		return datetime{time.Now().Truncate(time.Microsecond).In(c.zone(c.args[0]))}
	}},
	{function, "localtz()", func(c *call) value {
		c.requireLive()
		return datetime{time.Now()}.offset()
	}},
	{function, "utctz()", func(*call) value { return timespan{new(big.Int)} }},
	{function, "isDatetime(value value) boolean", func(c *call) value { return c.isA(datetimeKind) }},
	{function, "isTimespan(value value) boolean", func(c *call) value { return c.isA(timespanKind) }},

	{operator, "+|-(dt datetime, ts timespan)", func(c *call) value { return c.shifted(c.date(0), c.integerOperation(new(big.Int), c.micros(1))) }},
	{operator, "+(ts timespan, dt datetime)", func(c *call) value { return c.shifted(c.date(1), c.micros(0)) }},
	{operator, "-(dt1 datetime, dt2 datetime)", func(c *call) value { return c.date(0).since(c.date(1)) }},
	{operator, "+|-(ts1 timespan, ts2 timespan)", func(c *call) value { return c.timespan(c.integerOperation(c.micros(0), c.micros(1))) }},
	{operator, "+|-(ts timespan)", func(c *call) value { return c.timespan(c.integerOperation(new(big.Int), c.micros(0))) }},
	{operator, "*|/(ts timespan, n number)", func(c *call) value { return c.scaled(c.micros(0), c.args[1]) }},
	{operator, "*(n number, ts timespan)", func(c *call) value { return c.scaled(c.micros(1), c.args[0]) }},
	{operator, "/(ts1 timespan, ts2 timespan) number", func(c *call) value {
		return float(c.floatOperation(c.floatOf(integer{c.micros(0)}), c.floatOf(integer{c.micros(1)})))
	}},
	{operator, "<|<=|>|>=(dt1 datetime, dt2 datetime) boolean", func(c *call) value { return c.holds(c.date(0).Compare(c.date(1).Time)) }},
	{operator, "<|<=|>|>=(ts1 timespan, ts2 timespan) boolean", func(c *call) value { return c.holds(c.micros(0).Cmp(c.micros(1))) }},

	{property, "microseconds(obj timespan)", func(c *call) value { return integer{c.micros(0)} }},
	{property, "days|hours|minutes|seconds|milliseconds(obj timespan)", func(c *call) value {
		return float(c.floatOf(integer{c.micros(0)}) / float64(microsPer(c.name)))
	}},
	{property, "year(obj datetime)", func(c *call) value { return whole(c.date(0).Year()) }},
	{property, "month(obj datetime)", func(c *call) value { return whole(int(c.date(0).Month())) }},
	{property, "day(obj datetime)", func(c *call) value { return whole(c.date(0).Day()) }},
	{property, "hour(obj datetime)", func(c *call) value { return whole(c.date(0).Hour()) }},
	{property, "minute(obj datetime)", func(c *call) value { return whole(c.date(0).Minute()) }},
	{property, "second(obj datetime)", func(c *call) value { return whole(c.date(0).Second()) }},
	{property, "microsecond(obj datetime)", func(c *call) value { return whole(c.date(0).microsecond()) }},
	{property, "weekday(obj datetime)", func(c *call) value { return whole(int(c.date(0).Weekday()+6) % 7) }},
	{property, "date(obj datetime)", func(c *call) value { return c.date(0).midnight() }},
	{property, "time(obj datetime)", func(c *call) value { return c.date(0).since(c.date(0).midnight()) }},
	{property, "offset(obj datetime)", func(c *call) value { return c.date(0).offset() }},
	{property, "utc(obj datetime)", func(c *call) value { return c.utc(c.date(0)) }},
	{property, "timestamp(obj datetime)", func(c *call) value {
		seconds, _ := big.NewRat(c.utc(c.date(0)).UnixMicro(), microsPerSecond).Float64()
		return float(seconds)
	}},
}

const (
	microsPerSecond = 1_000_000
	microsPerDay    = 24 * 3600 * microsPerSecond
	lastYear        = 9999
)

func microsPer(unit string) int64 {
	return map[string]int64{
		"days": microsPerDay, "hours": 3600 * microsPerSecond, "minutes": 60 * microsPerSecond,
		"seconds": microsPerSecond, "milliseconds": 1000, "microseconds": 1,
	}[unit]
}

type (
	// A datetime has a fixed offset and whole microseconds.
	datetime struct{ time.Time }
	timespan struct{ micros *big.Int }
)

func (datetime) kind() kind { return datetimeKind }
func (timespan) kind() kind { return timespanKind }

func (c *call) date(i int) datetime   { return c.args[i].(datetime) }
func (c *call) micros(i int) *big.Int { return c.args[i].(timespan).micros }

func (t datetime) microsecond() int { return t.Nanosecond() / int(time.Microsecond) }

func (t datetime) midnight() datetime {
	return datetime{time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())}
}

func (t datetime) since(earlier datetime) timespan {
	return timespan{big.NewInt(t.UnixMicro() - earlier.UnixMicro())}
}

func (t datetime) offset() timespan {
	_, seconds := t.Zone()
	return timespan{big.NewInt(int64(seconds) * microsPerSecond)}
}

// utc moves the clock to UTC but, as the library does, leaves the offset as it was.
func (m *machine) utc(t datetime) datetime { return m.shifted(t, new(big.Int).Neg(t.offset().micros)) }

func (m *machine) timespan(micros *big.Int) timespan {
	const maxDays = 999_999_999
	if days, _ := floorDivide(micros, big.NewInt(microsPerDay)); days.CmpAbs(big.NewInt(maxDays)) > 0 {
		m.fail("a timespan cannot be longer than %d days", maxDays)
	}
	return timespan{micros}
}

func (c *call) scaled(micros *big.Int, factor value) timespan {
	if c.name == "*" && is(factor, intKind) {
		return c.timespan(new(big.Int).Mul(micros, bigOf(factor)))
	}
	return c.timespan(roundHalfEven(c.exact(float(c.floatOperation(c.floatOf(integer{micros}), c.floatOf(factor))))))
}

func (m *machine) shifted(t datetime, micros *big.Int) datetime {
	sum := new(big.Int).Add(big.NewInt(t.UnixMicro()), micros)
	moved := time.UnixMicro(sum.Int64()).In(t.Location())
	if !sum.IsInt64() || moved.Year() < 1 || moved.Year() > lastYear {
		m.fail("the date falls outside the years 1 to %d", lastYear)
	}
	return datetime{moved}
}

// zone returns the zone of an offset. Anything but a timespan stands for UTC.
func (m *machine) zone(offset value) *time.Location {
	span, ok := offset.(timespan)
	if !ok || span.micros.Sign() == 0 {
		return time.UTC
	}
	if span.micros.CmpAbs(big.NewInt(microsPerDay)) >= 0 {
		m.fail("an offset must be less than 24 hours")
	}
	return time.FixedZone("", int(span.micros.Int64()/microsPerSecond))
}

// dateFrom reads the arguments from year to offset. Those that are null come from base.
func (c *call) dateFrom(first int, base datetime) datetime {
	fields := base.fields()
	for i := range fields {
		if !c.isNull(first + i) {
			fields[i] = c.int(first + i)
		}
	}
	zone := base.Location()
	if offset, ok := c.args[first+len(fields)].(timespan); ok {
		zone = c.zone(offset)
	}
	t, ok := fields.in(zone)
	if !ok {
		c.fail("there is no such date or time")
	}
	return t
}

// dateFields run from the year to the microsecond.
type dateFields [7]int

func (t datetime) fields() dateFields {
	return dateFields{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.microsecond()}
}

// in returns the time that has these fields, if there is one.
func (f dateFields) in(zone *time.Location) (datetime, bool) {
	t := datetime{time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*int(time.Microsecond), zone)}
	return t, t.fields() == f && f[0] >= 1 && f[0] <= lastYear
}
