package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"terse/web/page"
)

// forwardedHeaders say who is asking, and from where.
var forwardedHeaders = []string{echo.HeaderAuthorization, page.KeyHeader, echo.HeaderXForwardedFor}

// caller gives a refusal as the tool's result, where the assistant can read it and try again.
func (t boundTool) caller(router http.Handler) mcp.ToolHandler {
	return func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		from, _ := ctx.Value(callerKey{}).(*http.Request)
		request, err := t.request(from, call.Params.Arguments)
		if err != nil {
			return textResult(err.Error(), true), nil
		}
		answer := &recorder{header: http.Header{}}
		router.ServeHTTP(answer, request)
		if answer.status >= http.StatusBadRequest {
			var problem huma.ErrorModel
			if err := json.Unmarshal(answer.body.Bytes(), &problem); err != nil {
				return nil, err
			}
			text := fmt.Sprintf("%s (%s)", problem.Detail, path.Base(problem.Type))
			return textResult(text, true), nil
		}
		if answer.body.Len() == 0 {
			return textResult("Done.", false), nil
		}
		result := textResult(answer.body.String(), false)
		result.StructuredContent = json.RawMessage(answer.body.Bytes())
		return result, nil
	}
}

func textResult(text string, refused bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: refused}
}

// request shares the arguments out among the path, the query and the body. The API then judges their values.
func (t boundTool) request(from *http.Request, raw json.RawMessage) (*http.Request, error) {
	var arguments map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &arguments) != nil {
		return nil, errors.New("the arguments must be an object")
	}
	op, code := t.plain, textOf(arguments[codeArgument])
	switch {
	case t.onLink != nil && code != "":
		op = t.onLink
	case t.onLink != nil:
		delete(arguments, codeArgument)
	case code == "" && parameter(op, codeArgument) != nil:
		return nil, errors.New("code is required, to say which link is meant")
	}
	query, body := url.Values{}, map[string]json.RawMessage{}
	for name, value := range arguments {
		field := strings.TrimPrefix(name, movedPrefix)
		switch p := parameter(op, name); {
		case p != nil && p.In == "path":
		case p != nil && textOf(value) != "":
			query.Set(name, textOf(value))
		case p != nil:
		case op.RequestBody == nil:
			return nil, fmt.Errorf("%s has no argument %.100q", t.name, name)
		case parameter(op, field) != nil:
			body[field] = value
		default:
			body[name] = value
		}
	}
	content, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	target := strings.Replace(op.Path, "{"+codeArgument+"}", url.PathEscape(code), 1) + "?" + query.Encode()
	request, err := http.NewRequestWithContext(from.Context(), op.Method, target, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Host, request.RemoteAddr, request.TLS = from.Host, from.RemoteAddr, from.TLS
	request.Header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	for _, name := range forwardedHeaders {
		request.Header[name] = from.Header[name]
	}
	return request, nil
}

// textOf is a value as a query has it, and empty for null.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// recorder keeps the API's answer.
type recorder struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) Write(part []byte) (int, error) { return r.body.Write(part) }
