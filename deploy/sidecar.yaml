# gcsift beside one JVM, which logs to a volume that they share. It needs no access to the node.
# Put your own images in place of REGISTRY/app and REGISTRY/gcsift.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: app
  template:
    metadata:
      labels:
        app.kubernetes.io/name: app
    spec:
      securityContext:
        fsGroup: 65534 # so that gcsift can read what the JVM writes
      containers:
        - name: app
          image: REGISTRY/app
          env:
            - name: JDK_JAVA_OPTIONS
              value: -Xlog:gc*,safepoint:file=/gc/gc.log:time,uptime,level,tags
          volumeMounts:
            - name: gc
              mountPath: /gc
        - name: gcsift
          image: REGISTRY/gcsift
          args: [serve, --listen, ":9464", /gc]
          ports:
            - name: gcsift
              containerPort: 9464
          resources:
            requests:
              cpu: 5m
              memory: 16Mi
            limits:
              memory: 64Mi
          securityContext:
            runAsUser: 65534
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: gc
              mountPath: /gc
              readOnly: true
      volumes:
        - name: gc
          emptyDir: {}
