package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

const browser = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"

var transport = &http.Transport{MaxIdleConnsPerHost: 2 * visitors, ResponseHeaderTimeout: 10 * time.Second}

// reply has status 0 if there was none.
type reply struct {
	status   int
	location string
	body     struct {
		Code    string
		LongURL string `json:"long_url"`
		Clicks  int64
		Items   []struct{ Code string }
	}
}

// send never follows a redirect, which would leave loopback.
func send(ctx context.Context, method, address, path, key string, fields map[string]string) (r reply) {
	var body io.Reader
	if fields != nil {
		encoded, _ := json.Marshal(fields) // Strings always encode.
		body = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+address+path, body)
	if err != nil {
		return r
	}
	request.Header.Set("User-Agent", browser)
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return r
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || (key != "" && len(text) > 0 && json.Unmarshal(text, &r.body) != nil) {
		return reply{}
	}
	r.status, r.location = response.StatusCode, response.Header.Get("Location")
	return r
}
