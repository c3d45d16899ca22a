package shlink

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/shlink"
	"terse/internal/nullable"
)

// inputs are a query's or a body's. As in Shlink, a number or a flag may come as text, and a name that is not known is passed over.
// Each reader returns nil for an absent input, and a zero value for null.
type inputs struct {
	values map[string]json.RawMessage
	// wrong names the inputs that were refused, and reasons say why.
	wrong, reasons []string
}

func formInputs(form url.Values) *inputs {
	in, lists := &inputs{values: map[string]json.RawMessage{}}, map[string][]string{}
	for name, values := range form {
		if list, _, indexed := strings.Cut(name, "["); indexed {
			lists[list] = append(lists[list], values...)
		} else {
			in.values[name], _ = json.Marshal(values[len(values)-1]) // Strings always encode.
		}
	}
	for name, values := range lists {
		in.values[name], _ = json.Marshal(values)
	}
	return in
}

// bodyInputs reads JSON whatever it is labelled as, since curl calls it a form.
func bodyInputs(c echo.Context) (*inputs, error) {
	request := c.Request()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	in := &inputs{}
	if len(body) == 0 || json.Unmarshal(body, &in.values) == nil {
		return in, nil
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	if _, err := c.FormParams(); err != nil || len(request.PostForm) == 0 || bytes.ContainsAny(body[:1], "{[") {
		return nil, invalid("The body is not a JSON object.")
	}
	return formInputs(request.PostForm), nil
}

func (in *inputs) refuse(name, format string, args ...any) {
	in.wrong, in.reasons = append(in.wrong, name), append(in.reasons, name+" "+fmt.Sprintf(format, args...))
}

// refusal is nil unless an input has been refused.
func (in *inputs) refusal() error {
	if len(in.wrong) == 0 {
		return nil
	}
	return invalid(strings.Join(in.reasons, " "), in.wrong...)
}

func decoded[T any](in *inputs, name, wanted string) *T {
	raw, sent := in.values[name]
	if !sent {
		return nil
	}
	value := new(T)
	if json.Unmarshal(raw, value) != nil {
		in.refuse(name, "must be %s.", wanted)
	}
	return value
}

// parsed reads a value from its text, in quotation marks or not.
func parsed[T any](in *inputs, name, wanted string, parse func(string) (T, error)) *T {
	raw, sent := in.values[name]
	if !sent {
		return nil
	}
	var value T
	if text := strings.Trim(string(raw), `"`); text != "" && text != "null" {
		var err error
		if value, err = parse(text); err != nil {
			in.refuse(name, "must be %s.", wanted)
		}
	}
	return &value
}

func (in *inputs) text(name string) *string { return decoded[string](in, name, "text") }

func (in *inputs) required(name string) string {
	refused := len(in.wrong)
	text := strings.TrimSpace(nullable.Value(in.text(name)))
	if text == "" && len(in.wrong) == refused {
		in.refuse(name, "is required.")
	}
	return text
}

func (in *inputs) texts(name string) *[]string { return decoded[[]string](in, name, "a list of texts") }

func (in *inputs) flag(name string) *bool {
	return parsed(in, name, "true or false", strconv.ParseBool)
}

// number is a whole one other than 0, from least on.
func (in *inputs) number(name string, least int64) *int64 {
	return parsed(in, name, "a whole number from 1", func(text string) (int64, error) {
		number, err := strconv.ParseInt(text, 10, 32)
		if err == nil && (number == 0 || number < least) {
			err = strconv.ErrRange
		}
		return number, err
	})
}

func (in *inputs) choice(name string, choices ...string) string {
	chosen := nullable.Value(in.text(name))
	if chosen != "" && !slices.Contains(choices, chosen) {
		in.refuse(name, "must be one of %s.", strings.Join(choices, ", "))
	}
	return chosen
}

// order reads orderBy, such as title-DESC.
func (in *inputs) order(fields ...string) (field string, descending bool) {
	var choices []string
	for _, field := range fields {
		choices = append(choices, field, field+"-ASC", field+"-DESC")
	}
	field, direction, _ := strings.Cut(in.choice("orderBy", choices...), "-")
	return field, direction == "DESC"
}

// A plus that was not escaped in a query arrives as a space.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateOnly}

// time points to nil for null.
func (in *inputs) time(name string) **shlink.Time {
	return parsed(in, name, "a time such as 2028-10-25T09:00:00+02:00", func(text string) (_ *shlink.Time, err error) {
		var at time.Time
		for _, layout := range timeLayouts {
			if at, err = time.Parse(layout, strings.Replace(text, " ", "+", 1)); err == nil {
				break
			}
		}
		return &shlink.Time{Time: at}, err
	})
}

// period reads startDate and endDate. The end takes in its whole second, since times are given in seconds.
func (in *inputs) period() (from, until time.Time) {
	// SQLite compares times as text, and an offset can carry the year 9999 into a fifth digit.
	last := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	bounded := func(at *shlink.Time) time.Time { return slices.MinFunc([]time.Time{at.Time, last}, time.Time.Compare) }
	if start := nullable.Value(in.time("startDate")); start != nil {
		from = bounded(start)
	}
	if end := nullable.Value(in.time("endDate")); end != nil {
		until = bounded(end).Truncate(time.Second).Add(time.Second - time.Microsecond)
	}
	return from, until
}
