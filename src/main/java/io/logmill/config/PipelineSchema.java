package io.logmill.config;

import java.io.IOException;
import java.io.InputStream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

/** The JSON Schema with which editors complete and check pipeline files. */
public final class PipelineSchema {
    private PipelineSchema() {}

    /** Returns the schema as JSON. Its source is YAML, because anchors save much repetition. */
    public static String json() throws IOException {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        try (InputStream yaml = PipelineSchema.class.getResourceAsStream("/pipeline-schema.yaml")) {
            return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(new Yaml(options).load(yaml))
                    + "\n";
        }
    }
}
