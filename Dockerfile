# Build the jar first: ./mvnw package -DskipTests
# A base needs Java 17 or newer on its PATH, and the runtime one also glibc and a shell.
ARG RUNTIME_IMAGE=eclipse-temurin:17-jre
ARG EXTRACT_IMAGE=${RUNTIME_IMAGE}

FROM ${EXTRACT_IMAGE} AS extract
COPY target/logmill.jar /build/logmill.jar
RUN ["java", "-Djarmode=tools", "-jar", "/build/logmill.jar", "extract", "--layers", "--destination", "/build/layers"]

FROM ${RUNTIME_IMAGE}
# Hadoop's client cannot log in as a user without a name.
RUN echo 'logmill:x:10001:10001::/data:/sbin/nologin' >> /etc/passwd \
 && echo 'logmill:x:10001:' >> /etc/group \
 && mkdir /data && chown 10001:10001 /data
# The libraries change seldom, so an upgrade pulls little more than the second layer.
COPY --from=extract /build/layers/dependencies/ /app/
COPY --from=extract /build/layers/application/ /app/

USER 10001:10001
# From here the default folders are /data and /pipelines. Only /data and /tmp are written.
WORKDIR /
VOLUME /data
ENV SERVER_ADDRESS=0.0.0.0
EXPOSE 8080
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-jar", "/app/logmill.jar"]
