# kubectl create secret generic clmatrix --from-literal=token="$(kubectl exec deploy/clmatrix-server -- clmatrix token create nodes)"
# kubectl label node NODE clmatrix=true
#
# The agent requests no GPU, since Kubernetes would keep that one from all other pods for good.
# It sees all GPUs of its node, and shares them with those pods while it runs the corpus.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: clmatrix-agent
spec:
  selector:
    matchLabels:
      app: clmatrix-agent
  template:
    metadata:
      labels:
        app: clmatrix-agent
    spec:
      nodeSelector:
        clmatrix: "true"
      # Leave this out where NVIDIA's runtime is the default, or the GPUs are AMD's or Intel's.
      # For those, put that vendor's OpenCL driver in the image.
      runtimeClassName: nvidia
      containers:
        - name: agent
          image: clmatrix:0.1.0
          # The trap hands SIGTERM to the agent, which then keeps what has finished. Each round is
          # a new container, because the node's driver is mounted when a container starts.
          command:
            - bash
            - -c
            - |
              trap 'kill $! 2>/dev/null; wait; exit' TERM
              clmatrix run --if-changed & wait
              sleep 3600 & wait
          securityContext:
            # Only a privileged container may open /dev/kmsg, and GPUs that it has not requested.
            privileged: true
          env:
            - name: NVIDIA_VISIBLE_DEVICES
              value: all
            - name: CLMATRIX_DB
              value: /data/clmatrix.db
            - name: CLMATRIX_SERVER
              value: http://clmatrix:8470
            - name: CLMATRIX_MACHINE
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: CLMATRIX_TOKEN
              valueFrom:
                secretKeyRef:
                  name: clmatrix
                  key: token
          volumeMounts:
            - name: data
              mountPath: /data
            - name: system-log
              mountPath: /var/log/journal
              readOnly: true
            - name: machine-id
              mountPath: /etc/machine-id
              readOnly: true
      volumes:
        # On the node, since the journal has to outlast a reboot.
        - name: data
          hostPath:
            path: /var/lib/clmatrix
            type: DirectoryOrCreate
        # With these two, journalctl finds the kernel's log of the boot before a lock-up.
        - name: system-log
          hostPath:
            path: /var/log/journal
            type: DirectoryOrCreate
        - name: machine-id
          hostPath:
            path: /etc/machine-id
            type: File
