// Usage: client URL BINDING MESSAGE_JSON. Sends, streams and gets with the official Go SDK, and prints the tasks.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func request() *a2a.SendMessageRequest {
	var message a2a.Message
	must(0, json.Unmarshal([]byte(os.Args[3]), &message))
	message.ID = a2a.NewMessageID()
	return &a2a.SendMessageRequest{Message: &message}
}

func main() {
	ctx := context.Background()
	card := must(agentcard.DefaultResolver.Resolve(ctx, os.Args[1], agentcard.WithPath("/.well-known/agent-card.json")))
	card.SupportedInterfaces = slices.DeleteFunc(card.SupportedInterfaces, func(each *a2a.AgentInterface) bool {
		return string(each.ProtocolBinding) != os.Args[2]
	})
	plainGrpc := a2agrpc.WithGRPCTransport(grpc.WithTransportCredentials(insecure.NewCredentials()))
	client := must(a2aclient.NewFromCard(ctx, card, plainGrpc))

	sent := must(client.SendMessage(ctx, request()))
	var id a2a.TaskID
	for event, err := range client.SendStreamingMessage(ctx, request()) {
		id = must(event, err).TaskInfo().TaskID
	}
	streamed := must(client.GetTask(ctx, &a2a.GetTaskRequest{ID: id}))
	must(0, json.NewEncoder(os.Stdout).Encode([]any{sent, streamed}))
}
