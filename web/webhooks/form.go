package webhooks

import (
	"terse/app/webhooks"
	"terse/app/webhooks/events"
	"terse/internal/forms"
	"terse/views/ui"
	webhookviews "terse/views/webhooks"
	"terse/web/layout"
)

var eventMeanings = map[string]string{
	events.LinkCreated:       "A link is made",
	events.LinkUpdated:       "It is edited or renewed",
	events.LinkDeleted:       "It is deleted",
	events.LinkExpired:       "It reaches its end",
	events.LinkBlocked:       "A block stops it",
	events.LinkClicked:       "Clicks, counted in batches",
	events.ConversionCreated: "A lead or a sale is reported",
}

func webhookFields(address string, eventNames []string) []forms.Field {
	return []forms.Field{
		{Name: webhooks.FieldURL, Label: "Address", Saved: address},
		{Name: webhooks.FieldEvents, Label: "Events", Saved: forms.List(eventNames)},
	}
}

func formView(form *forms.Form, refused layout.Refusal) webhookviews.WebhookForm {
	view := webhookviews.WebhookForm{Form: form, Problem: refused.Problem, URLField: webhooks.FieldURL, EventsField: webhooks.FieldEvents}
	for _, event := range events.All {
		view.Events = append(view.Events, ui.Option{Value: event, Label: eventMeanings[event]})
	}
	return view
}
