// Package action tests the GitHub Action at the top of the repository, by running its steps as a runner would.
package action
