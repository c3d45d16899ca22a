package main

import (
	"fmt"
	"math/rand/v2"

	"terse/models"
)

// traffic describes visits.
type traffic struct {
	count int
	// zipf makes a few links popular, where otherwise all are equally so.
	zipf bool
	// addresses is the number of visitors' addresses to send in X-Forwarded-For, if any.
	addresses int
}

var (
	agentForms = []string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36",
		"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Mobile Safari/537.36",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E%d Safari/604.1",
		"Mozilla/5.0 (X11; Linux x86_64; rv:%[1]d.0) Gecko/20100101 Firefox/%[1]d.0",
	}
	referrers = []string{
		"", "", "Referer: https://www.google.com/\r\n", "Referer: https://t.co/\r\n", "Referer: https://www.linkedin.com/\r\n",
	}
)

// requests returns the same visits each time, from 100 different browsers.
func (t traffic) requests(links []models.Link) []string {
	random := rand.New(rand.NewPCG(1, 2))
	popularity := rand.NewZipf(random, 1.01, 1, uint64(len(links)-1))
	requests := make([]string, t.count)
	for i := range requests {
		link := random.IntN(len(links))
		if t.zipf {
			link = int(popularity.Uint64())
		}
		headers := referrers[random.IntN(len(referrers))]
		if t.addresses > 0 {
			address := uint32(random.IntN(t.addresses)) * 2654435761
			headers += fmt.Sprintf("X-Forwarded-For: %d.%d.%d.%d\r\n", 11+address>>24%100, byte(address>>16), byte(address>>8), byte(address))
		}
		agent := fmt.Sprintf(agentForms[random.IntN(len(agentForms))], 125+random.IntN(20))
		requests[i] = fmt.Sprintf("GET /%s HTTP/1.1\r\nHost: localhost\r\nUser-Agent: %s\r\n%s\r\n", links[link].Code, agent, headers)
	}
	return requests
}

func createRequests(key string, count int) []string {
	requests := make([]string, count)
	for i := range requests {
		body := fmt.Sprintf(`{"long_url":"https://example.com/articles/%d"}`, i)
		requests[i] = fmt.Sprintf("POST /v1/urls HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"+
			"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
			key, len(body), body)
	}
	return requests
}
