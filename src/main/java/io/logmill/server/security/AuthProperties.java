package io.logmill.server.security;

import java.util.List;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code logmill.auth.*} settings. */
@ConfigurationProperties("logmill.auth")
record AuthProperties(
        @DefaultValue List<String> ingestTokens,
        @DefaultValue List<String> adminTokens,
        @DefaultValue("false") boolean allowAnonymous) {
    AuthProperties {
        ingestTokens = separate(ingestTokens);
        adminTokens = separate(adminTokens);
    }

    /** A Secret made from a file ends in a line break, and may hold a token on each line. */
    private static List<String> separate(List<String> tokens) {
        return tokens.stream()
                .flatMap(Pattern.compile("\\s+")::splitAsStream)
                .filter(token -> !token.isEmpty())
                .toList();
    }

    boolean hasTokens() {
        return !ingestTokens.isEmpty() || !adminTokens.isEmpty();
    }

    @Override
    public String toString() {
        return "AuthProperties[" + ingestTokens.size() + " ingest tokens, " + adminTokens.size() + " admin tokens]";
    }
}
