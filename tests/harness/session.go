package harness

import (
	"errors"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"terse/app/access"

	"github.com/stretchr/testify/require"
)

// Session is a browser without scripts: it keeps cookies and submits forms.
type Session struct {
	*Client
	// CSRF is the token of the page that Open last saw with one.
	CSRF string
}

// NewSession returns a session in which nobody has signed in.
func (c *Client) NewSession() *Session {
	c.t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(c.t, err)
	client := *c
	client.jar = jar
	return &Session{Client: &client}
}

// SignIn spends a one-time sign-in link in a new session, and opens the page that it leads to.
func (a *App) SignIn(user *User) *Session {
	a.t.Helper()
	link, err := a.Server.LoginLinks.Issue(a.t.Context(), access.Operator, user.Actor.UserID)
	require.NoError(a.t, err)
	parsed, err := url.Parse(link)
	require.NoError(a.t, err)

	session := a.NewSession()
	session.Open(parsed.Path).Expect(http.StatusOK)
	session.Follow(session.Submit(parsed.Path, nil).Expect(http.StatusSeeOther)).Expect(http.StatusOK)
	return session
}

// Open gets a page and remembers its CSRF token.
func (s *Session) Open(target string) *Response {
	s.t.Helper()
	response := s.Get(target)
	if token, found := response.HTML().Find(`input[name="_csrf"]`).Attr("value"); found {
		s.CSRF = token
	}
	return response
}

// Submit posts a form, with the remembered CSRF token unless the form has a _csrf of its own.
func (s *Session) Submit(target string, form url.Values) *Response {
	s.t.Helper()
	values := url.Values{"_csrf": {s.CSRF}}
	maps.Copy(values, form)
	return s.WithHeader("Content-Type", "application/x-www-form-urlencoded").Do(http.MethodPost, target, values.Encode())
}

// Upload is Submit for a form that also has a field named file.
func (s *Session) Upload(target string, form url.Values, fileName, content string) *Response {
	s.t.Helper()
	return s.UploadAs("file", target, form, fileName, content)
}

// UploadAs is Upload for a field of any name.
func (s *Session) UploadAs(field, target string, form url.Values, fileName, content string) *Response {
	s.t.Helper()
	var body strings.Builder
	parts := multipart.NewWriter(&body)
	require.NoError(s.t, parts.WriteField("_csrf", s.CSRF))
	for name := range form {
		require.NoError(s.t, parts.WriteField(name, form.Get(name)))
	}
	file, err := parts.CreateFormFile(field, fileName)
	require.NoError(s.t, err)
	_, err = file.Write([]byte(content))
	require.NoError(s.t, errors.Join(err, parts.Close()))
	return s.WithHeader("Content-Type", parts.FormDataContentType()).Do(http.MethodPost, target, body.String())
}

// Follow opens each redirect in turn and returns the last answer. It refuses to leave loopback.
func (s *Session) Follow(response *Response) *Response {
	s.t.Helper()
	for hops := 0; response.Location != ""; hops++ {
		require.Less(s.t, hops, 10, "redirect loop at %s", response.Location)
		next, err := response.request.URL.Parse(response.Location)
		require.NoError(s.t, err)
		require.Contains(s.t, []string{"127.0.0.1", "localhost"}, next.Hostname())
		response = s.Open(next.String())
	}
	return response
}
