# Build the jar first: ./mvnw package -DskipTests
# A base needs Java 17 or newer on its PATH, and the runtime one also glibc and a shell.
ARG RUNTIME_IMAGE=eclipse-temurin:17-jre
ARG EXTRACT_IMAGE=${RUNTIME_IMAGE}

FROM ${EXTRACT_IMAGE} AS extract
COPY target/logmill.jar /build/logmill.jar
RUN ["java", "-Djarmode=tools", "-jar", "/build/logmill.jar", "extract", "--layers", "--destination", "/build/layers"]

# A trial start lists the classes that the service loads. The JVM starts sooner from an archive of them, which it uses
# only with the same JVM and the same jars at the same paths.
FROM ${RUNTIME_IMAGE} AS archive
COPY --from=extract /build/layers/dependencies/ /app/
COPY --from=extract /build/layers/application/ /app/
RUN ["java", "-XX:DumpLoadedClassList=/classes.txt", "-Dspring.context.exit=onRefresh", "-jar", "/app/logmill.jar"]
RUN ["java", "-Xshare:dump", "-Xlog:cds=error", "-XX:SharedClassListFile=/classes.txt", "-XX:SharedArchiveFile=/logmill.jsa", "-cp", "/app/logmill.jar"]

FROM ${RUNTIME_IMAGE}
# Hadoop's client cannot log in as a user without a name.
RUN echo 'logmill:x:10001:10001::/data:/sbin/nologin' >> /etc/passwd \
 && echo 'logmill:x:10001:' >> /etc/group \
 && mkdir /data && chown 10001:10001 /data
# The libraries change seldom, so an upgrade pulls only the layers after theirs.
COPY --from=extract /build/layers/dependencies/ /app/
COPY --from=extract /build/layers/application/ /app/
COPY --from=archive /logmill.jsa /app/

USER 10001:10001
# From here the default folders are /data and /pipelines. Only /data and /tmp are written.
WORKDIR /
VOLUME /data
ENV SERVER_ADDRESS=0.0.0.0
EXPOSE 8080
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-XX:SharedArchiveFile=/app/logmill.jsa", "-jar", "/app/logmill.jar"]
