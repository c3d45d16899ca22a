// Shop is the smallest shop that reports its sales to Terse. See docs/conversions.md.
//
//	TERSE_URL=http://localhost:8080 TERSE_KEY=… go run ./docs/shop 127.0.0.1:9000
package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

// The click id travels in the form, so the shop needs no cookie either. A larger one would keep it with the basket.
var front = template.Must(template.New("").Parse(`<!doctype html><title>Shop</title>
<form method="post" action="/buy">
<input type="hidden" name="click_id" value="{{.ClickID}}"><input type="hidden" name="order" value="{{.Order}}">
<button>Buy a mug for €12.50</button>
</form>`))

type sale struct {
	ClickID    string `json:"click_id"`
	Event      string `json:"event"`
	Amount     int64  `json:"amount"`
	Currency   string `json:"currency"`
	ExternalID string `json:"external_id"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the address to listen on, such as 127.0.0.1:9000")
	}
	http.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		_ = front.Execute(w, struct{ ClickID, Order string }{r.URL.Query().Get("terse_id"), rand.Text()})
	})
	http.HandleFunc("POST /buy", func(w http.ResponseWriter, r *http.Request) {
		// With the order's id, a form that is sent twice is one sale. A sale that cannot be reported still goes through.
		if id := r.FormValue("click_id"); id != "" {
			if err := report(r.Context(), sale{id, "sale", 1250, "EUR", r.FormValue("order")}); err != nil {
				log.Print(err)
			}
		}
		_, _ = io.WriteString(w, "Thank you.")
	})
	server := http.Server{Addr: os.Args[1], ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func report(ctx context.Context, made sale) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	body, err := json.Marshal(made)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("TERSE_URL")+"/v1/conversions", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("TERSE_KEY"))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated && response.StatusCode != http.StatusOK {
		problem, _ := io.ReadAll(response.Body)
		return fmt.Errorf("the sale was refused: %s", problem)
	}
	return nil
}
