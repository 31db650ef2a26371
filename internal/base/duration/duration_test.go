package duration_test

import (
	"strings"
	"testing"
	"time"

	"assent/internal/base/duration"
)

func TestReadAndWrite(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		text, written string
		want          time.Duration
	}{
		{"90s", "90s", 90 * time.Second},
		{"1h30m", "90m", 90 * time.Minute},
		{"12h", "12h", 12 * time.Hour},
		{"720h", "30d", 720 * time.Hour},
		{"36500d", "36500d", 36500 * 24 * time.Hour},
		{"36499d1s", "3153513601s", 36499*24*time.Hour + time.Second},
	} {
		var d, again duration.Duration
		err := d.UnmarshalText([]byte(row.text))
		written, _ := d.MarshalText()
		if err != nil || time.Duration(d) != row.want || string(written) != row.written || again.UnmarshalText(written) != nil || again != d {
			t.Errorf("%s: got %s, %v", row.text, written, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for want, texts := range map[string][]string{
		"write it like":    {"", "30", "-1d", "1.5h", "1w", "5ms", "30 d", "1D", "1d\n", strings.Repeat("9", 5000) + "s"},
		"longer than zero": {"0s", "0d0h"},
		"100 years":        {"36501d", "36500d1s", "9999999999d"},
	} {
		for _, text := range texts {
			if err := new(duration.Duration).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
				t.Errorf("%.20q: got %.200v", text, err)
			}
		}
	}
}

func TestPassedAtTheVeryMoment(t *testing.T) {
	t.Parallel()
	since := time.Unix(0, 0)
	if end := since.Add(24 * time.Hour); duration.Day.Passed(since, end.Add(-1)) || !duration.Day.Passed(since, end) {
		t.Error("a day must end after exactly 24 hours")
	}
}
