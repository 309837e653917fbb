# One gcsift on each node, for every JVM that logs to its standard output (-Xlog:gc*).
# Put your own image, from deploy/Dockerfile, in place of REGISTRY/gcsift.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gcsift
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: gcsift
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gcsift
    spec:
      automountServiceAccountToken: false
      tolerations:
        - operator: Exists
      containers:
        - name: gcsift
          image: REGISTRY/gcsift
          args: [serve, --listen, ":9464", /var/log/pods]
          ports:
            - name: gcsift
              containerPort: 9464
          readinessProbe:
            httpGet:
              path: /healthz
              port: gcsift
          resources:
            requests:
              cpu: 20m
              memory: 64Mi
            limits:
              memory: 256Mi
          securityContext:
            runAsUser: 0 # the kubelet's logs belong to root
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: pods
              mountPath: /var/log/pods
              readOnly: true
      volumes:
        - name: pods
          hostPath:
            path: /var/log/pods
            type: Directory
