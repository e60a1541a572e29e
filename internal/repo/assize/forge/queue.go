package forge

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Queue is how a pull request stands with its branch's merge queue.
type Queue struct {
	Required bool      // the branch takes merges only through a queue
	Queued   bool      // the pull request is in it
	Removed  time.Time // when it was last taken out unmerged, if ever
	Why      string

	id string
}

const queueQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    id isMergeQueueEnabled isInMergeQueue
    timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) { nodes { ... on RemovedFromMergeQueueEvent { createdAt reason } } }
  } }
}`

const enqueueMutation = `mutation($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $head}) { clientMutationId }
}`

// Queue returns how a pull request stands with the merge queue.
func (c *Client) Queue(ctx context.Context, p *Pull) (Queue, error) {
	var data struct {
		Repository struct {
			PullRequest struct {
				ID                                  string
				IsMergeQueueEnabled, IsInMergeQueue bool
				TimelineItems                       struct {
					Nodes []struct {
						CreatedAt time.Time
						Reason    string
					}
				}
			}
		}
	}
	err := c.ask(ctx, queueQuery, c.about(p.Number), &data)
	if _, refused := errors.AsType[refusal](err); refused { // an older GitHub Enterprise has no queues
		return Queue{}, nil
	}
	pull := data.Repository.PullRequest
	q := Queue{Required: pull.IsMergeQueueEnabled, Queued: pull.IsInMergeQueue, id: pull.ID}
	for _, removal := range pull.TimelineItems.Nodes {
		q.Removed, q.Why = removal.CreatedAt, removal.Reason
	}
	return q, err
}

// Enqueue puts a pull request in the queue if its head is still the one given.
// It returns GitHub's reason if the repository's own rules do not allow that yet.
func (c *Client) Enqueue(ctx context.Context, p *Pull, q Queue) (why string, err error) {
	err = c.ask(ctx, enqueueMutation, map[string]any{"id": q.id, "head": p.Head}, nil)
	if refused, is := errors.AsType[refusal](err); is {
		return fmt.Sprintf("GitHub will not queue #%d yet: %s", p.Number, string(refused)), nil
	}
	return "", err
}
