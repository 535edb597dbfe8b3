schema: ../schema.graphql
documents: ["src/**/*.{ts,tsx}", "!src/api/generated/**"]
generates:
  src/api/generated/:
    preset: client
    presetConfig:
      fragmentMasking: false
    config:
      enumsAsTypes: true
      useTypeImports: true
      strictScalars: true
      avoidOptionals: { field: true }
      scalars: { Date: string, DateTime: string, JSON: unknown }
