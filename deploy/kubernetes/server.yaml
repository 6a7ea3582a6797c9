# The image is your own build of the Dockerfile beside this file.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: clmatrix
spec:
  # SQLite needs a block device or a local disk, not NFS.
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: clmatrix-server
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: clmatrix-server
  template:
    metadata:
      labels:
        app: clmatrix-server
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 8470
        fsGroup: 8470
      containers:
        - name: server
          image: clmatrix:0.1.0
          command: [clmatrix, serve, --listen, "0.0.0.0:8470", --log-json]
          env:
            - name: CLMATRIX_DB
              value: /data/clmatrix.db
          ports:
            - name: http
              containerPort: 8470
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
          resources:
            requests:
              memory: 256Mi
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: clmatrix
---
apiVersion: v1
kind: Service
metadata:
  name: clmatrix
spec:
  selector:
    app: clmatrix-server
  ports:
    - port: 8470
      targetPort: http
