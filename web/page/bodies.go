package page

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/labstack/echo/v4"

	"terse/internal/fault"
)

// uploadTime lets 50 MiB arrive at 1 Mbit/s. Other requests get far less.
const uploadTime = 10 * time.Minute

// ErrCutShort answers a body that stopped before its end.
var ErrCutShort = echo.NewHTTPError(http.StatusBadRequest, "The request was cut short. Send it again.")

// Buffer reads a body up front, so that one past the limit is refused and never half understood.
func Buffer(c echo.Context, limit int64) error {
	request := c.Request()
	if request.ContentLength > limit {
		return bodyTooLarge(limit)
	}
	if encoding := request.Header.Get(echo.HeaderContentEncoding); encoding != "" && encoding != "identity" {
		return echo.NewHTTPError(http.StatusUnsupportedMediaType, "Send the body uncompressed.")
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, request.Body, limit))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return bodyTooLarge(limit)
	}
	if err != nil {
		return ErrCutShort
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}

func bodyTooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "The request is larger than the limit of %s.", humanize.IBytes(uint64(limit)))
}

// Receive streams a large body through read, and answers tooLarge past the limit. Call it only once the caller is known.
func Receive(c echo.Context, limit int64, tooLarge error, read func() error) error {
	request := c.Request()
	if request.ContentLength > limit {
		return tooLarge
	}
	if err := http.NewResponseController(c.Response().Writer).SetReadDeadline(time.Now().Add(uploadTime)); err != nil {
		return err
	}
	body := &watchedBody{ReadCloser: http.MaxBytesReader(c.Response().Writer, request.Body, limit)}
	request.Body = body
	err := read()
	if _, tooLong := errors.AsType[*http.MaxBytesError](body.failure); tooLong {
		return tooLarge
	}
	if body.failure != nil {
		return ErrCutShort
	}
	return err
}

// watchedBody tells the caller's failures from our own.
type watchedBody struct {
	io.ReadCloser
	failure error
}

func (b *watchedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		b.failure = err
	}
	return n, err
}

// WriteTimeout is how long an answer may take, or a download may make no progress.
const WriteTimeout = 10 * time.Minute

type patientWriter struct {
	io.Writer
	control *http.ResponseController
}

func (w patientWriter) Write(data []byte) (int, error) {
	_ = w.control.SetWriteDeadline(time.Now().Add(WriteTimeout)) // If it cannot be moved, the server's own stands.
	return w.Writer.Write(data)
}

// Download streams a file.
func Download(c echo.Context, log *slog.Logger, mediaType, fileName string, write func(io.Writer) error) error {
	c.Response().Header().Set(echo.HeaderContentDisposition, Attachment(fileName))
	return Stream(c, log, mediaType, write)
}

// Stream sends an answer as it is written. An error before its first byte is answered like any other.
func Stream(c echo.Context, log *slog.Logger, mediaType string, write func(io.Writer) error) error {
	response := c.Response()
	response.Header().Set(echo.HeaderContentType, mediaType)
	err := write(patientWriter{response, http.NewResponseController(response)})
	if err != nil && response.Committed {
		log.WarnContext(c.Request().Context(), "a download was cut short", "route", c.Path(), "error", err)
		panic(http.ErrAbortHandler) // Or the browser would keep half a file as if it were whole.
	}
	if err != nil {
		response.Header().Del(echo.HeaderContentType)
		response.Header().Del(echo.HeaderContentDisposition)
	}
	return err
}

// IgnoredHeader lists the names in a query that were not used, where the answer has no place for them.
const IgnoredHeader = "Terse-Ignored"

// NameIgnored sets IgnoredHeader, unless there are no names.
func NameIgnored(c echo.Context, names []string) {
	escaped := make([]string, len(names))
	for i, name := range names {
		escaped[i] = url.QueryEscape(name)
	}
	if len(names) > 0 {
		c.Response().Header().Set(IgnoredHeader, strings.Join(escaped, ", "))
	}
}
