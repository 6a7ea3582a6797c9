# kubectl create secret generic clmatrix --from-literal=token="$(kubectl exec deploy/clmatrix-server -- clmatrix token create nodes)"
# kubectl label node NODE clmatrix=true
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
      containers:
        - name: agent
          image: clmatrix:0.1.0
          # The trap hands SIGTERM to the agent, which then keeps what has finished.
          command:
            - bash
            - -c
            - |
              trap 'kill $! 2>/dev/null; wait; exit' TERM
              while true; do
                clmatrix run --if-changed & wait
                sleep 3600 & wait
              done
          env:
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
          resources:
            limits:
              # Or amd.com/gpu or gpu.intel.com/i915, with that vendor's OpenCL driver in the image.
              nvidia.com/gpu: "1"
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        # On the node, since the journal has to outlast a reboot.
        - name: data
          hostPath:
            path: /var/lib/clmatrix
            type: DirectoryOrCreate
