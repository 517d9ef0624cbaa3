package io.logmill.config;

import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's {@code syslog}.
 *
 * @param allow empty if any sender may connect
 * @param sslBundle the name of the bundle that gives the TCP ports TLS
 * @param clientAuth null to demand client certificates if and only if the bundle has a trust store
 */
public record SyslogDefinition(
        Location location,
        List<Integer> tcp,
        List<Integer> udp,
        List<Subnet> allow,
        @Nullable String sslBundle,
        @Nullable ClientAuth clientAuth) {
    public enum ClientAuth {
        NONE,
        NEED
    }

    static SyslogDefinition read(YamlValue value) {
        YamlMap syslog = value.map().allowing("tcp", "udp", "allow", "ssl-bundle", "client-auth");
        SyslogDefinition read = new SyslogDefinition(
                syslog.location(),
                readPorts(syslog, "tcp"),
                readPorts(syslog, "udp"),
                syslog.items("allow").stream()
                        .map(range -> range.as(Subnet::parse))
                        .toList(),
                syslog.find("ssl-bundle").map(YamlValue::text).orElse(null),
                syslog.find("client-auth")
                        .map(choice -> choice.keyword(ClientAuth.class))
                        .orElse(null));
        if (read.tcp.isEmpty() && read.udp.isEmpty()) {
            throw read.location.error("syslog needs a port. Add one, as in syslog: {tcp: 5514, udp: 5514}");
        } else if (read.sslBundle != null && read.tcp.isEmpty()) {
            throw read.location.error("TLS runs over TCP. Give 'tcp' a port, or remove 'ssl-bundle'.");
        } else if (read.clientAuth != null && read.sslBundle == null) {
            throw read.location.error("client certificates need TLS. Add 'ssl-bundle', or remove 'client-auth'.");
        }
        return read;
    }

    private static List<Integer> readPorts(YamlMap syslog, String key) {
        return syslog.items(key).stream()
                .map(port -> port.integer(1, 65_535))
                .distinct()
                .toList();
    }

    public boolean allows(InetAddress sender) {
        return allow.isEmpty() || allow.stream().anyMatch(range -> range.contains(sender));
    }
}
