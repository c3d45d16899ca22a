package yourls

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"
	"strconv"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/web/page"
)

// object keeps its members in order, which a map would not: the order of link_1, link_2 and so on is the ranking.
type object []member

// A member's value is a text, a number or an object.
type member struct {
	name  string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		members[i] = append([]byte(strconv.Quote(m.name)+":"), value...)
	}
	return append(append([]byte("{"), bytes.Join(members, []byte(","))...), '}'), nil
}

func (o object) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	if start.Name.Local == "object" {
		start.Name.Local = "root"
	}
	err := encoder.EncodeToken(start)
	for _, m := range o {
		err = cmp.Or(err, encoder.EncodeElement(m.value, xml.StartElement{Name: xml.Name{Local: m.name}}))
	}
	return cmp.Or(err, encoder.EncodeToken(start.End()))
}

// reply is an answer in every format. The format "simple" has only that text.
type reply struct {
	status  int
	members object
	simple  string
}

func success(simple string, members ...member) reply {
	return reply{status: http.StatusOK, simple: simple, members: append(members, member{"statusCode", "200"}, member{"message", "success"})}
}

func failure(status int, message string) reply {
	return reply{status: status, simple: message, members: object{{"errorCode", strconv.Itoa(status)}, {"message", message}}}
}

// fail is the longer form of a failure, which has a code.
func fail(status int, code, message string) reply {
	return reply{status: status, members: object{
		{"status", "fail"}, {"code", "error:" + code}, {"message", message},
		{"errorCode", strconv.Itoa(status)}, {"statusCode", strconv.Itoa(status)},
	}}
}

// refusal uses Terse's own word and status for what YOURLS never refuses, such as a quota.
func refusal(cause page.Failure) reply {
	switch {
	case cause.Field == links.FieldAlias:
		return fail(http.StatusBadRequest, "keyword", cause.Detail())
	case cause.Field == links.FieldLongURL && cause.Kind == fault.Invalid:
		return fail(http.StatusBadRequest, "nourl", cause.Detail())
	case cause.Status == http.StatusUnprocessableEntity:
		return fail(http.StatusBadRequest, string(cause.Kind), cause.Detail())
	case cause.Status == http.StatusInternalServerError:
		return fail(cause.Status, "db", cause.Detail())
	}
	return fail(cause.Status, cmp.Or(string(cause.Kind), string(fault.Invalid)), cause.Detail())
}

// callbackName keeps a caller's text from becoming a script that Terse serves.
var callbackName = regexp.MustCompile(`^[A-Za-z_$][\w$]{0,99}(\.[A-Za-z_$][\w$]{0,99}){0,9}$`)

func (r reply) write(c echo.Context) error {
	page.Protect(c.Response().Header())
	format, callback := c.FormValue("format"), cmp.Or(c.FormValue("callback"), c.FormValue("jsonp"))
	switch {
	case format == "jsonp" && !callbackName.MatchString(callback):
		return c.JSON(http.StatusBadRequest, failure(http.StatusBadRequest, "The format jsonp needs a function’s name as callback.").members)
	case format == "jsonp":
		// Echo's own JSONP ends in a semicolon, which those who cut the brackets off do not expect.
		body, err := json.Marshal(append(r.members, member{"callback", callback}))
		if err != nil {
			return err
		}
		return c.Blob(r.status, echo.MIMEApplicationJavaScriptCharsetUTF8, fmt.Appendf(nil, "%s(%s)", callback, body))
	case format == "json":
		return c.JSON(r.status, r.members)
	case format == "xml" || format == "":
		return c.XML(r.status, r.members)
	}
	return c.String(r.status, r.simple)
}
