// Code generated from data/remote.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillRemote(name string, p *Program) {
	switch name {
	case "adb", "aws", "aws ecs", "az", "az container", "az containerapp", "az vm", "az vm run-command", "ddev", "devcontainer", "distrobox", "docker builder", "docker buildx imagetools", "docker container", "docker image", "docker manifest", "docker system", "docker volume", "dokku", "eb", "fly", "fly ssh", "gcloud", "gcloud compute", "gh", "gh codespace", "heroku", "incus", "kamal", "kamal app", "lando", "limactl", "lxc", "multipass", "railway", "skopeo", "toolbox", "tsh", "vagrant":
		p.hasSubcommands = true
	case "adb shell", "ddev exec", "devcontainer exec", "gh codespace ssh", "heroku run", "heroku run:detached", "kamal app exec", "railway ssh", "toolbox run":
		p.exists = true
		p.Values = p.Values.With("-a --app -r --remote -s --service -d -c -e --workspace-folder")
		p.Opaque = true
		p.Runs = 1
		p.Joins = true
		p.Remote = "service"
	case "autossh", "ssh", "tsh ssh":
		p.exists = true
		p.Values = p.Values.With("-p -l -o -J -L -R -D -W -b -c -E -e -m -O -Q -S -w -B")
		p.Opaque = true
		p.Reads = "nothing"
		p.Passes = "network"
		p.Uses = "-i -F"
		p.Runs = 2
		p.Joins = true
		p.Remote = "first"
	case "aws ecs execute-command", "eb ssh", "fly ssh console", "lando ssh", "vagrant ssh":
		p.exists = true
		p.Opaque = true
		p.Code = "-C -c --command"
		p.Remote = "service"
	case "az container exec", "az containerapp exec", "az vm run-command invoke":
		p.exists = true
		p.Opaque = true
		p.Code = "--scripts --exec-command --command"
		p.Remote = "service"
	case "buildah", "finch", "nerdctl", "podman":
		p.exists = true
		p.SameAs = "docker"
	case "distrobox enter", "incus exec", "kubectl debug", "kubectl exec", "kubectl run", "lxc exec", "multipass exec", "oc exec":
		p.exists = true
		p.Values = p.Values.With("-c --container -n --namespace --image --env")
		p.Opaque = true
		p.RunsAfter = "--"
		p.Remote = "first"
	case "docker":
		p.exists = true
		p.Leading = p.Leading.With("-H --host -c --context --config -l --log-level")
		p.Opaque = true
		p.hasSubcommands = true
	case "docker build", "docker builder build", "docker buildx bake", "docker buildx build", "docker buildx imagetools create", "docker compose build", "docker image build":
		p.exists = true
		p.Values = p.Values.With("-t --tag -f --file -o --output --platform --build-arg --target")
		p.Grammar = "image"
	case "docker builder prune", "docker image prune", "docker system prune", "docker volume prune":
		p.exists = true
		p.Synonyms = append(p.Synonyms, []Words{"-a --all"}...)
	case "docker buildx":
		p.exists = true
		p.Leading = p.Leading.With("--builder")
		p.hasSubcommands = true
	case "docker compose":
		p.exists = true
		p.Values = p.Values.With("--env-file")
		p.Leading = p.Leading.With("-f --file -p --project-name --profile --project-directory")
		p.Opaque = true
		p.Uses = "--env-file"
		p.hasSubcommands = true
	case "docker compose cp", "docker cp":
		p.exists = true
		p.Grammar = "container-copy"
	case "docker compose down", "docker compose rm":
		p.exists = true
		p.Synonyms = append(p.Synonyms, []Words{"-v --volumes"}...)
	case "docker compose exec", "docker compose run", "docker exec", "docker run":
		p.exists = true
		p.Values = p.Values.With("-v --volume -w --workdir -e --env -p --publish -u --user --name --network --net --platform --entrypoint --mount -m --memory --cpus -l --label --add-host -h --gpus --restart --pull --shm-size --cap-add --device --tmpfs --volumes-from --security-opt --ulimit --index")
		p.InOrder = true
		p.Grammar = "container"
		p.Uses = "--env-file"
	case "docker compose logs", "docker compose ls", "docker compose ps", "docker compose pull", "docker compose stop", "docker compose version", "docker container inspect", "docker container ls", "docker history", "docker image inspect", "docker image ls", "docker images", "docker info", "docker inspect", "docker login", "docker logs", "docker port", "docker ps", "docker pull", "docker stats", "docker stop", "docker tag", "docker top", "docker version":
		p.exists = true
		p.Writes = "nothing"
	case "docker compose push", "docker image push", "docker manifest push", "docker push", "skopeo copy":
		p.exists = true
		p.Grammar = "image"
	case "docker container cp":
		p.exists = true
		p.SameAs = "docker cp"
	case "docker container exec":
		p.exists = true
		p.SameAs = "docker exec"
	case "docker container run":
		p.exists = true
		p.SameAs = "docker run"
	case "docker export", "docker image save", "docker save":
		p.exists = true
		p.Opaque = true
		p.Out = "-o --output"
	case "docker-compose", "podman-compose":
		p.exists = true
		p.SameAs = "docker compose"
	case "dokku run", "limactl shell", "oc rsh":
		p.exists = true
		p.Values = p.Values.With("-c -n")
		p.Opaque = true
		p.Runs = 2
		p.Remote = "first"
	case "gcloud compute ssh":
		p.exists = true
		p.Values = p.Values.With("--zone")
		p.Opaque = true
		p.Code = "--command"
		p.Remote = "first"
	case "kubectl", "oc":
		p.exists = true
		p.Synonyms = append(p.Synonyms, []Words{"-n --namespace", "-A --all-namespaces", "-f --filename"}...)
		p.hasSubcommands = true
	}
}
