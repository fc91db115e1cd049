<?xml version="1.0" encoding="UTF-8"?>
<!-- Haystack's own templates use field types that Solr 9 no longer has. -->
<config>
  <luceneMatchVersion>9.0</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <query>
    <filterCache size="4096"/>
    <queryResultCache size="4096"/>
    <documentCache size="4096"/>
  </query>
  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="df">text</str>
      <str name="q.op">AND</str>
    </lst>
  </requestHandler>
</config>
