<?xml version="1.0" encoding="UTF-8"?>
<schema name="oscar" version="1.6">
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="strings" class="solr.StrField" multiValued="true"/>
  <fieldType name="float" class="solr.FloatPointField" docValues="true"/>
  <fieldType name="english" class="solr.TextField">
    <analyzer>
      <tokenizer name="standard"/>
      <filter name="lowercase"/>
      <filter name="porterStem"/>
    </analyzer>
  </fieldType>
  <uniqueKey>id</uniqueKey>
  <field name="id" type="string"/>
  <field name="text" type="english" stored="false"/>
  <field name="price" type="float"/>
  <field name="price_exact" type="float"/>
  <field name="category" type="strings"/>
  <field name="category_exact" type="strings"/>
  <field name="gender" type="strings" stored="false"/>
  <field name="color" type="strings" stored="false"/>
  <field name="size" type="strings" stored="false"/>
  <field name="brand" type="strings" stored="false"/>
  <dynamicField name="*" type="string"/>
</schema>
